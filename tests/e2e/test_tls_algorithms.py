"""The static binary has its own choice of BearSSL's code, so each algorithm meets OpenSSL here."""

import pytest

from standin.pki import Leaf


@pytest.mark.parametrize("key, curve, cipher", [
    ("p256", "prime256v1", "ECDHE-ECDSA-CHACHA20-POLY1305"),
    ("p384", "secp384r1", "ECDHE-ECDSA-AES256-GCM-SHA384"),
    ("rsa", "secp384r1", "ECDHE-RSA-CHACHA20-POLY1305"),
    ("rsa4096", "prime256v1", "ECDHE-RSA-AES128-GCM-SHA256"),
])
def test_a_server_with_one_curve_and_one_cipher(un, standin, monkeypatch, key, curve, cipher):
    usual = Leaf.server_context
    contexts = []

    def narrowed(leaf):
        contexts.append(usual(leaf))
        contexts[-1].set_ecdh_curve(curve)
        contexts[-1].set_ciphers(cipher)
        return contexts[-1]

    monkeypatch.setattr(Leaf, "server_context", narrowed)
    server = standin.listen(standin.pki.leaf(key))
    content = bytes(range(256)) * 300
    un.write("data", content)
    result = un("-f", "data", "-s", "bash", "od -An -v -tx1 /tmp/input/data", env=server.env)
    assert (result.code, bytes.fromhex(result.out)) == (0, content)
    assert contexts[0].session_stats()["accept_good"] == 1
