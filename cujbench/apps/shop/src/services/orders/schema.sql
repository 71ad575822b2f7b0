CREATE TABLE IF NOT EXISTS orders (id TEXT PRIMARY KEY, session_id TEXT, email TEXT, document TEXT);

INSERT OR IGNORE INTO orders VALUES ('H-5C1E07A2', '', 'shopper@example.com', '{
    "id": "H-5C1E07A2", "status": "delivered", "ship_to": "1 Example Street, 10115, DE",
    "lines": [{"name": "Table lamp", "image": "/media/lamp.svg", "quantity": 1,
               "total": {"amount": 8900, "currency": "EUR"}}],
    "delivery": {"name": "Standard", "days": 4, "price": {"amount": 690, "currency": "EUR"}},
    "payment": {"paid": {"amount": 9590, "currency": "EUR"}, "method": "Visa ending 4242"}
}');
