"""Write the chains of the unit tests into a directory: NAME.pem, NAME.key and CHAIN-root.pem."""

import sys
from pathlib import Path

from standin.pki import Pki


def main(directory: Path) -> None:
    pki = Pki(directory)
    leaves = {
        "p256": pki.leaf(),
        "p384": pki.leaf(key="p384"),
        "rsa": pki.leaf(key="rsa", chain="rsa"),
        "wildcard": pki.leaf(host="*.un.test"),
        "untrusted": pki.untrusted(),
    }
    for name, leaf in leaves.items():
        leaf.chain_file.rename(directory / f"{name}.pem")
        leaf.key_file.rename(directory / f"{name}.key")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
