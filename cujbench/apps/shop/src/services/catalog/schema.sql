CREATE TABLE IF NOT EXISTS products (
    sku TEXT PRIMARY KEY, name TEXT, category TEXT, description TEXT,
    price_cents INTEGER, weight_g INTEGER, stock INTEGER
);
CREATE TABLE IF NOT EXISTS reservations (order_id TEXT, sku TEXT, quantity INTEGER);

INSERT OR IGNORE INTO products VALUES
    ('mug', 'Stoneware mug', 'Table', 'Holds 350 ml of tea or coffee. Dishwasher safe.', 1800, 350, 940),
    ('kettle', 'Enamel kettle', 'Kitchen', 'Two litres, for gas, electric and induction hobs.', 6400, 1200, 615),
    ('teapot', 'Round teapot', 'Table', 'Four cups of tea, with a steel strainer.', 4200, 800, 720),
    ('bowl', 'Serving bowl', 'Table', 'Wide and shallow, glazed by hand.', 2400, 600, 830),
    ('lamp', 'Table lamp', 'Living', 'A linen shade on a turned oak foot.', 8900, 1900, 410),
    ('vase', 'Bottle vase', 'Living', 'Recycled glass, for a single stem.', 3600, 700, 560),
    ('planter', 'Clay planter', 'Living', 'Unglazed terracotta, with a saucer.', 2900, 1500, 675),
    ('apron', 'Linen apron', 'Kitchen', 'Washed linen, with two deep pockets.', 3400, 250, 505);
