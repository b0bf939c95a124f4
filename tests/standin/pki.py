"""Throw-away certificate authorities, shaped like the service's likely chains."""

import ssl
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Callable

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

Key = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey

KEY_MAKERS: dict[str, Callable[[], Key]] = {
    "p256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "p384": lambda: ec.generate_private_key(ec.SECP384R1()),
    "rsa": lambda: rsa.generate_private_key(65537, 2048),
    "rsa4096": lambda: rsa.generate_private_key(65537, 4096),
}
# The key types of each chain's root and intermediate.
CHAINS = {"ec": ("p384", "p384"), "rsa": ("rsa4096", "rsa"), "untrusted": ("p384", "p384")}
CA_USAGE = x509.KeyUsage(
    digital_signature=True, key_cert_sign=True, crl_sign=True, content_commitment=False,
    key_encipherment=False, data_encipherment=False, key_agreement=False, encipher_only=False,
    decipher_only=False)


@dataclass(frozen=True)
class Identity:
    key: Key
    certificate: x509.Certificate

    @property
    def pem(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.PEM)


@dataclass(frozen=True)
class Leaf:
    host: str
    chain_file: Path  # the leaf, then its intermediate
    key_file: Path
    ca_file: Path  # the root to give the client

    def server_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.chain_file, self.key_file)
        return context


def certify(name: str, key_type: str, issuer: Identity | None, days: tuple[float, float],
            is_ca: bool) -> Identity:
    """Make a key and its certificate, valid between two offsets from now."""
    key = KEY_MAKERS[key_type]()
    signer = issuer.key if issuer else key
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name[:64])])
    start, end = (datetime.now(timezone.utc) + timedelta(days=offset) for offset in days)
    builder = (
        x509.CertificateBuilder(issuer.certificate.subject if issuer else subject, subject,
                                key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(end)
        .add_extension(x509.BasicConstraints(is_ca, None), True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
                       False))
    if is_ca:
        builder = builder.add_extension(CA_USAGE, True)
    else:
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
        builder = builder.add_extension(
            x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
    digest = hashes.SHA256() if isinstance(signer, rsa.RSAPrivateKey) else hashes.SHA384()
    return Identity(key, builder.sign(signer, digest))


class Pki:
    """Chains are made on first use, since an RSA-4096 key takes about a second."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._intermediates: dict[str, Identity] = {}
        directory.mkdir(parents=True, exist_ok=True)

    def ca_file(self, chain: str = "ec") -> Path:
        path = self._directory / f"{chain}-root.pem"
        if chain not in self._intermediates:
            root_type, intermediate_type = CHAINS[chain]
            root = certify(f"Stand-in {chain} root", root_type, None, (-400, 3650), True)
            self._intermediates[chain] = certify(
                f"Stand-in {chain} intermediate", intermediate_type, root, (-400, 1000), True)
            path.write_bytes(root.pem)
        return path

    def leaf(self, key: str = "p256", host: str = "localhost", chain: str = "ec",
             days: tuple[float, float] = (-2, 62)) -> Leaf:
        """A new leaf. An untrusted one names the EC root as its ca_file, which did not sign it."""
        root_file = self.ca_file(chain)
        intermediate = self._intermediates[chain]
        identity = certify(host, key, intermediate, days, False)
        stem = self._directory / f"{identity.certificate.serial_number:x}"
        leaf = Leaf(host, stem.with_suffix(".pem"), stem.with_suffix(".key"),
                    self.ca_file() if chain == "untrusted" else root_file)
        leaf.chain_file.write_bytes(identity.pem + intermediate.pem)
        leaf.key_file.write_bytes(identity.key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption()))
        return leaf

    def wrong_host(self) -> Leaf:
        return self.leaf(host="other.test")

    def expired(self, host: str = "localhost") -> Leaf:
        return self.leaf(host=host, days=(-60, -2))

    def untrusted(self, host: str = "localhost") -> Leaf:
        return self.leaf(host=host, chain="untrusted")
