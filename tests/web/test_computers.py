"""Other people's computers, simulated."""

import asyncio
import mimetypes
import socket
import sys

import httpx
import ifaddr
import pytest
import uvicorn

from affray.web.app import application
from affray.web.hosting import Hosting
from affray.web.listening import configured, listen
from affray.web.network import Network


def test_scripts_are_served_as_scripts_whatever_the_registry_says(campaigns):
    for suffix in (".js", ".css"):
        mimetypes.add_type("text/plain", suffix)
    app = application(Hosting(campaigns, Network("127.0.0.1", 80)))

    async def kinds(*paths):
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://127.0.0.1"
        ) as client:
            return [
                (await client.get(f"/static/{path}")).headers["content-type"].split(";")[0] for path in paths
            ]

    served = asyncio.run(kinds("table.js", "games/dawn.js", "games/dawn.css"))
    assert served == ["text/javascript", "text/javascript", "text/css"]


def test_on_windows_a_phone_that_drops_off_while_connecting_closes_nothing(campaigns, monkeypatch):
    class Dropping(socket.socket):
        failures = 0

        def accept(self):
            if not Dropping.failures:
                Dropping.failures += 1
                raise OSError(22, "The specified network name is no longer available")
            return super().accept()

    listening = Dropping(fileno=listen("127.0.0.1", 0).detach())
    port = listening.getsockname()[1]
    config = configured(application(Hosting(campaigns, Network("127.0.0.1", port))), lifespan=False)
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(asyncio, "ProactorEventLoop", object(), raising=False)
        loop = config.get_loop_factory()
    assert loop is asyncio.SelectorEventLoop

    async def visit():
        server = uvicorn.Server(config)
        serving = asyncio.create_task(server.serve([listening]))
        async with httpx.AsyncClient(trust_env=False, verify=False) as client:
            reply = await client.get(f"http://127.0.0.1:{port}/healthz")
        server.should_exit = True
        await serving
        return reply.status_code

    with asyncio.Runner(loop_factory=loop) as runner:
        assert (runner.run(visit()), Dropping.failures) == (200, 1)


@pytest.mark.parametrize(
    "adapters",
    [
        {"bridge100": "192.168.64.1", "vnic0": "10.211.55.2", "utun3": "10.8.0.6", "en0": "10.0.0.23"},
        {"Ethernet 2": "192.168.56.1", "Ethernet": "192.168.86.40"},
        {"Hyper-V Virtual Ethernet Adapter": "172.20.16.1", "Intel(R) Wi-Fi 6 AX201": "172.20.10.4"},
        {"lxdbr0": "10.0.3.1", "wg0": "10.6.0.2", "enp3s0": "192.168.7.2", "wlp2s0": "192.168.8.9"},
    ],
)
def test_the_qr_code_offers_the_wi_fi_before_a_virtual_machines_network(adapters, monkeypatch):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.delenv("AFFRAY_LAN_ADDRESS", raising=False)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert Network("0.0.0.0", 8642).join_url == f"http://{list(adapters.values())[-1]}:8642"
