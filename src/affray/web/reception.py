"""All that a request with no link can reach."""

from starlette.requests import HTTPConnection

from affray.table.rates import Rate
from affray.table.runner import Runner


class Reception:
    def __init__(self, runner: Runner) -> None:
        self.runner, self.rate = runner, Rate("requests without a link", 10, 100)


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def stranger(connection: HTTPConnection) -> Reception:
    """Count a request that shows no link against its address."""
    reception: Reception = connection.app.state.reception
    reception.rate.spend(address_of(connection))
    return reception
