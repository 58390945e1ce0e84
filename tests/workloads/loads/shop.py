"""A Flask application. As a script, it sends requests to itself."""

import decimal
import json

import flask

app = flask.Flask(__name__)
PAGE = app.jinja_env.from_string(
    "{% for row in rows %}<li>{{ row.name|title }}: {{ '%.2f'|format(row.price) }}{% endfor %}"
)


def price_of(number):
    return float(decimal.Decimal(number) * decimal.Decimal("1.19") + sum(divmod(number, 7)))


@app.get("/basket/<int:size>")
def basket(size):
    rows = [{"name": f"item number {n}", "price": price_of(n)} for n in range(size)]
    return PAGE.render(rows=json.loads(json.dumps(rows, indent=1)))


if __name__ == "__main__":
    client = app.test_client()
    while True:
        client.get("/basket/20")
