"""Finding this computer's address on its local network, without contacting anyone."""

import re
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from ladder.errors import LadderError
from ladder.messages import Option, Words

# In the order in which home and office networks use them.
_LOCAL = [IPv4Network(text) for text in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# Phones cannot reach the networks of containers, virtual machines and VPNs.
_VIRTUAL = re.compile(r"docker|podman|^br-|^veth|virbr|vmnet|vmware|vbox|virtual|^u?tun|^wg", re.I)


def local_addresses() -> list[str]:
    """List this computer's addresses on local networks, the likeliest first."""
    own = [
        IPv4Address(address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if address.is_IPv4 and not _VIRTUAL.search(adapter.nice_name)
    ]
    if addresses := [str(address) for network in _LOCAL for address in own if address in network]:
        return addresses
    raise LadderError(
        "This computer is on no local network. Connect it to the Wi-Fi that the phones use.",
        Words("Or give its address with {} and {}.", Option("host"), Option("address")),
        code="cannot_listen",
    )
