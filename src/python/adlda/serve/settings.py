"""What the command and its workers must agree on."""

import ipaddress

INDEX_VARIABLE = "ADLDA_SERVED_INDEX"
KEY_VARIABLE = "ADLDA_API_KEY"


def is_loopback(host: str) -> bool:
    """Names other than localhost are not looked up, since they may later lead elsewhere."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
