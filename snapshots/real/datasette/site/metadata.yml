title: Botanic garden records
description: The living collection, the nursery's books and our field surveys.
databases:
  garden:
    description_html: >-
      Often asked for:
      <a href="/garden/plants?_size=5&amp;_sort_desc=height_cm">the five tallest plants</a>,
      <a href="/garden/plants?_search=sage+OR+thyme&amp;_searchmode=raw">anything on sage or thyme</a>,
      <a href="/garden/plants?_search_name=fern+OR+moss&amp;_searchmode=raw">ferns and mosses by name</a>.
    tables:
      tools:
        facets: [shed]
    queries:
      plant_signs:
        title: Wording for plant signs
        sql: select name || ' -- ' || family as sign from plants where family = :family order by name
      plants_by_height:
        title: Plants above a height
        sql: select name, height_cm from plants where height_cm > cast(:cm as integer) order by height_cm
