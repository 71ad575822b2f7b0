description: The edge labels the payment methods as text, and the shell parses only what is labelled JSON. Either alone is harmless.
app: shop
journey: send-abroad
template: wrong-media-type-and-strict-client
split: test
seed: 1325956805
expect: {fails_at: Go to the checkout, shows: We could not load this page}
faults:
  - edge: {url: /api/payment/methods, header: {content-type: text/plain}}
    type: contract
  - message: Parse each answer once
    patch:
      - file: web/shell/api.js
        find: |2
            if (response.ok) return JSON.parse(text);
            const isJson = response.headers.get("content-type")?.includes("json");
            const message = isJson ? JSON.parse(text).message : null;
        replace: |2
            const isJson = response.headers.get("content-type")?.includes("json");
            const body = isJson ? JSON.parse(text) : text;
            if (response.ok) return body;
            const { message } = body;
    type: contract
    evidence:
      - table: requests
        where: "path = '/static/shell/api.js'"
        contains: ['JSON.parse(text) : text']
