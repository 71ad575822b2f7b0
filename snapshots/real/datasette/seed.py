"""Fill the data folder with a botanic garden's records."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

GARDEN = """
create table beds (id integer primary key, name text, aspect text);
insert into beds (name, aspect) values
    ('Herb garden', 'south'), ('Woodland walk', 'north'), ('Long border', 'west'),
    ('Orchard', 'south');

create table plants (
    id integer primary key, name text, family text, bed_id integer references beds (id),
    height_cm integer, uses text
);
create virtual table plants_fts using fts5 (name, family, content="plants");
create view border_plants as select name, family, height_cm, uses from plants where bed_id = 3;

create table insect_watches (id integer primary key, flower text, insects text);
insert into insect_watches (flower, insects) values
    ('Lavender', '["bee", "bee", "hoverfly", "bee"]'), ('Yarrow', '["hoverfly", "beetle"]'),
    ('Catmint', '["bee", "moth"]'), ('Aster', '["butterfly", "bee", "bee"]'),
    ('Fennel', '["wasp", "hoverfly"]'), ('Thyme', '["bee"]');

create table cuttings (id integer primary key, plant text, season text, treatments text);
insert into cuttings (plant, season, treatments) values
    ('Rosemary', 'spring', '["mist", "heat"]'), ('Lavender', 'spring', '["rooting gel"]'),
    ('Sage', 'spring', '["mist", "rooting gel"]'), ('Quince', 'autumn', '["cold frame"]'),
    ('Dog rose', 'autumn', ''), ('Hyssop', 'autumn', '["mist", "cold frame"]');

create table donors (id integer primary key, name text, country text);
insert into donors (name, country) values
    ('Alpine seed exchange', 'Austria'), ('Coastal arboretum', 'Portugal'),
    ('Fen trust', 'England');
create table accessions (
    id integer primary key, taxon text, _status text, _donor integer references donors (id)
);
insert into accessions (taxon, _status, _donor) values
    ('Gentiana verna', 'verified', 1), ('Quercus suber', 'verified', 2),
    ('Primula auricula', 'pending', 1), ('Arbutus unedo', 'verified', 2),
    ('Caltha palustris', 'pending', 3), ('Dryas octopetala', 'verified', 1),
    ('Iris pseudacorus', 'verified', 3);

create table suppliers (Code integer primary key, Name text, Trade text);
insert into suppliers values
    (101, 'Valley Bulbs', 'bulbs'), (102, 'Hillside Composts', 'soil'),
    (103, 'Riverside Pots', 'pots');
create table deliveries (
    id integer primary key, item text, supplier integer references suppliers (Code)
);
insert into deliveries (item, supplier) values
    ('Tulip bulbs', 101), ('Leaf mould', 102), ('Clay pans', 103), ('Crocus corms', 101);

create table glasshouses (code text primary key, name text, climate text);
insert into glasshouses values
    ('A', 'Alpine house', 'Cool and dry'), ('P', 'Palm house', 'Warm and humid');
create table benches (house text, number integer, length_cm integer, primary key (house, number));
insert into benches values ('A', 1, 240), ('A', 2, 180), ('P', 1, 300), ('P', 2, 300);
create table trays (
    id integer primary key, crop text, house text, bench integer,
    foreign key (house, bench) references benches (house, number),
    foreign key (house) references glasshouses (code)
);
insert into trays (crop, house, bench) values
    ('Saxifrage', 'A', 1), ('Gentian', 'A', 2), ('Ginger', 'P', 2);

create table seed_orders (
    id integer primary key, variety text, packets integer, pence_each integer,
    pence_total integer as (packets * pence_each)
);
insert into seed_orders (variety, packets, pence_each) values
    ('Sweet pea', 12, 215), ('Cornflower', 5, 180), ('Runner bean', 8, 325);

create table soil_tests (id integer primary key, plot text, n text, p text, k text);
insert into soil_tests (plot, n, p, k) values
    ('Upper meadow', 'low', 'low', 'medium'), ('Lower meadow', 'medium', 'low', 'high'),
    ('Kitchen plot', 'high', 'high', 'high'), ('Nuttery', 'low', 'medium', 'medium');

create table repairs (id integer primary key, job text, bed_id integer references beds (id));
insert into repairs (job, bed_id) values
    ('Relay the brick path', 1), ('Clear the drain', 2), ('Lift the old edging', 7),
    ('Mend the trellis', 3), ('Rehang the gate', 4);

create table tools (id integer primary key, tool text, shed text, condition text);
insert into tools (tool, shed, condition) values
    ('Spade', 'North shed', 'good'), ('Fork', 'North shed', 'worn'),
    ('Shears', 'Potting shed', 'good'),
    ('Dibber', 'Potting shed', 'good'), ('Scythe', 'North shed', 'worn');
"""

SURVEY = """
create table stations (id integer primary key, name text, habitat text);
insert into stations (name, habitat) values
    ('Mill pond', 'Reed bed and open water'), ('Chalk bank', 'Short grazed turf');
create table sightings (
    id integer primary key, species text, station integer references stations (id)
);
insert into sightings (species, station) values
    ('Marsh marigold', 1), ('Bee orchid', 2), ('Horseshoe vetch', 2);
"""

PLANTS = [
    ("Sage", "Lamiaceae", 1, 60, ["kitchen", "scent"]),
    ("Thyme", "Lamiaceae", 1, 20, ["kitchen", "edging"]),
    ("Rosemary", "Lamiaceae", 1, 120, ["kitchen", "hedge"]),
    ("Hyssop", "Lamiaceae", 1, 55, ["edging"]),
    ("Fennel", "Apiaceae", 1, 180, ["kitchen"]),
    ("Lovage", "Apiaceae", 1, 200, ["kitchen"]),
    ("Chervil", "Apiaceae", 1, 45, ["kitchen"]),
    ("Lady fern", "Athyriaceae", 2, 90, ["shade"]),
    ("Royal fern", "Osmundaceae", 2, 160, ["shade"]),
    ("Haircap moss", "Polytrichaceae", 2, 10, ["shade"]),
    ("Wood anemone", "Ranunculaceae", 2, 15, ["shade"]),
    ("Hellebore", "Ranunculaceae", 2, 40, ["shade", "cutting"]),
    ("Lavender", "Lamiaceae", 3, 70, ["scent", "cutting"]),
    ("Catmint", "Lamiaceae", 3, 50, ["edging", "scent"]),
    ("Yarrow", "Asteraceae", 3, 80, ["cutting", "dye"]),
    ("Aster", "Asteraceae", 3, 100, ["cutting"]),
    ("Tansy", "Asteraceae", 3, 110, ["dye"]),
    ("Cardoon", "Asteraceae", 3, 210, ["kitchen"]),
    ("Larkspur", "Ranunculaceae", 3, 130, ["cutting"]),
    ("Dog rose", "Rosaceae", 3, 250, ["hedge", "scent"]),
    ("Quince", "Rosaceae", 4, 400, ["kitchen"]),
    ("Medlar", "Rosaceae", 4, 450, ["kitchen"]),
    ("Damson", "Rosaceae", 4, 500, ["kitchen", "hedge"]),
    ("Crab apple", "Rosaceae", 4, 600, ["kitchen"]),
    ("Wild strawberry", "Rosaceae", 4, 12, ["kitchen", "edging"]),
    ("Meadowsweet", "Rosaceae", 4, 115, ["scent"]),
]


def main() -> None:
    data = Path(os.environ["DATA_DIR"])
    with closing(sqlite3.connect(data / "garden.db")) as garden, garden:
        garden.executescript(GARDEN)
        garden.executemany(
            "insert into plants (name, family, bed_id, height_cm, uses) values (?, ?, ?, ?, ?)",
            [(*plant, json.dumps(uses)) for *plant, uses in PLANTS],
        )
        garden.execute("insert into plants_fts (plants_fts) values ('rebuild')")
    with closing(sqlite3.connect(data / "survey.2019.db")) as survey:
        survey.executescript(SURVEY)


if __name__ == "__main__":
    main()
