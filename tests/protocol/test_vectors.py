"""The code against the stored vectors. A failure here means that version 1 has changed."""

import os
import re
import shutil
import subprocess
from hashlib import sha256

import msgpack
import pytest

from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.record.dealer import Dealer
from lanplay_protocol import LABEL_VERSION
from lanplay_protocol.blobs import MIN_CHUNK_BYTES, Fetcher, read_want
from lanplay_protocol.codec import Fields
from lanplay_protocol.crypto import Identity, commitment, digest, uniform
from lanplay_protocol.frames import Frame, read_tags
from lanplay_protocol.genesis import Genesis, blob_hash, cards_in
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import Kind, parse_message, sign_message
from lanplay_protocol.notes import Board
from lanplay_protocol.plan import added_quotas
from lanplay_protocol.presence import Presence
from lanplay_protocol.private import read_parcel
from lanplay_protocol.roster import Roster
from lanplay_protocol.stance import Stance
from lanplay_protocol.words import WORDS, check_words
from protocol.verify import BUILT_IN
from tests.record.vectors import ROOT, VECTORS

unhex = bytes.fromhex
PLAYERS = {unhex(each["key"]): Identity(unhex(each["seed"])) for each in VECTORS["players"]}


def from_json(value):
    if isinstance(value, list):
        return list(map(from_json, value))
    return unhex(value["bin"]) if isinstance(value, dict) else value


def plain_hash(purpose: str, data: bytes) -> str:
    return sha256(f"lanplay/1/{purpose}\n".encode() + data).hexdigest()


def test_versions_and_keys():
    assert (VECTORS["format"], VECTORS["protocol"]) == (1, LABEL_VERSION)
    assert all(identity.key == key for key, identity in PLAYERS.items())


def test_roster_deck_and_genesis():
    roster, deck, genesis = (VECTORS[name] for name in ("roster", "deck", "genesis"))
    for vector in (roster, deck, genesis):
        assert msgpack.packb(from_json(vector["fields"])).hex() == vector["bytes"]
    assert Roster.parse(unhex(roster["bytes"])).epoch(roster["number"]).hex() == roster["epoch"]
    assert blob_hash(pack_deck(unpack_deck(unhex(deck["bytes"])))).hex() == deck["hash"]
    parsed = Genesis.parse(unhex(genesis["bytes"]))
    assert (parsed.id.hex(), parsed.deck.hex()) == (genesis["hash"], deck["hash"])


def test_deck_with_a_photo():
    vector = VECTORS["deck_with_a_photo"]
    assert msgpack.packb(from_json(vector["fields"])).hex() == vector["bytes"]
    deck = unpack_deck(unhex(vector["bytes"]))
    assert deck.cards[1].photo.rgb == bytes(range(18))
    assert blob_hash(pack_deck(deck)).hex() == vector["hash"]


def test_private_cards():
    vector = VECTORS["private_cards"]
    cards = read_parcel(unhex(vector["parcel"]["bytes"]))
    private = Genesis.parse(unhex(vector["genesis"]["bytes"])).private
    assert private.parcel.hex() == vector["parcel"]["hash"]
    for card, digest_, each in zip(cards, private.hashes, vector["cards"], strict=True):
        assert (card.salt.hex(), card.content.hex()) == (each["salt"], each["content"]["bytes"])
        assert digest_.hex() == each["hash"] == plain_hash("private", card.salt + card.content)


def test_plans():
    quotas = [list(vector["quotas"].values()) for vector in VECTORS["plans"]]
    assert quotas == [[0, 0, 0], [3, 1, 0], [5, 5, 5], [4, 4, 1]]
    for vector in VECTORS["plans"]:
        assert added_quotas(vector["offers"], vector["length"]) == vector["quotas"]
        rows = sorted([unhex(key), 0, cards] for key, cards in vector["quotas"].items() if cards)
        fields = [unhex(vector["draft"]), rows, list(map(unhex, vector["spectators"]))]
        assert plain_hash("plan", msgpack.packb(fields)) == vector["id"]


def test_every_kind_of_message_has_a_vector():
    assert {each["kind"] for each in VECTORS["messages"]} == {kind.name.lower() for kind in Kind}


@pytest.mark.parametrize("vector", VECTORS["messages"], ids=lambda vector: vector["kind"])
def test_message(vector):
    raw = unhex(vector["bytes"])
    kind, game, author, epoch, index, previous, *payload = from_json(vector["fields"])
    message = parse_message(raw).verify()
    assert (message.kind, message.game, message.author) == (kind, game, author)
    assert (message.rank, message.previous) == ((epoch, index), previous)
    assert message.hash.hex() == vector["hash"] == plain_hash("message", raw[64:])
    again = sign_message(PLAYERS[author], Kind(kind), game, (epoch, index), previous, *payload)
    assert again.raw == raw


def test_wave_hash():
    wave = VECTORS["wave"]
    assert digest("wave", *map(unhex, wave["hashes"])).hex() == wave["hash"]


@pytest.mark.parametrize("vector", VECTORS["notes"], ids=lambda vector: vector["purpose"])
def test_note(vector):
    raw, purpose = unhex(vector["bytes"]), vector["purpose"]
    place = purpose, unhex(vector["scope"]), {"presence": Presence, "stance": Stance}[purpose].read
    note = Board(Identity(bytes(32)), *place).accept(raw, lambda _: True)
    assert note.hash.hex() == vector["hash"]
    assert msgpack.packb(from_json(vector["fields"])) == raw[64:]
    assert Board(PLAYERS[note.author], *place).post(note.content).raw == raw


def test_a_laptop_understands_every_frame():
    frames = {vector["type"]: unhex(vector["bytes"]) for vector in VECTORS["frames"]}
    assert list(frames) == [kind.name.lower() for kind in Frame]
    for vector in VECTORS["frames"]:
        assert msgpack.packb(from_json(vector["fields"])).hex() == vector["bytes"]
    fields = {name: Fields(msgpack.unpackb(frame)[1:]) for name, frame in frames.items()}
    (ada, bo, cy, *_), outbox = PLAYERS.values(), []
    genesis, deck = (
        Genesis.parse(unhex(VECTORS["genesis"]["bytes"])),
        unhex(VECTORS["deck"]["bytes"]),
    )

    mesh, fetcher = Mesh(bo, outbox), Fetcher(outbox)
    mesh.receive(ada.key, Frame.PRESENCE, fields["presence"])
    assert mesh.presence(ada.key).table == "Kitchen"
    assert read_tags(fields["census"]) == {unhex(VECTORS["notes"][0]["hash"])[:8]}
    fetcher.fetch(genesis.deck, [ada.key], 0.0)
    assert outbox[-1][1] == frames["want"]
    assert read_want(fields["want"]) == (genesis.deck, 0, MIN_CHUNK_BYTES)
    assert fetcher.receive(ada.key, fields["chunk"], 0.0) == deck

    dealer = Dealer.start(genesis, unpack_deck(deck))
    match = Match(genesis, dealer, bo, genesis.roster.seats[1], mesh, outbox, os.urandom)
    outbox.clear()
    for kind in (Frame.WAVES, Frame.MESSAGES, Frame.STANCE, Frame.HAVE, Frame.PROOF):
        assert fields[kind.name.lower()].blob(32) == genesis.id
        match.receive(ada.key, kind, fields[kind.name.lower()])
    assert (match.head.height, list(match._chain.proofs)) == (1, [cy.key])
    assert list(match._chain.heard(match.head.next_rank)) == list(match._stances.notes) == [ada.key]
    # The have lacks the tag of Ada's own commit, so that is the answer.
    assert outbox[-1] == (ada.key, frames["messages"])


def test_the_doc_gives_the_hashes_of_the_built_in_decks():
    doc = (ROOT / "docs" / "protocol-reference.md").read_text(encoding="utf-8")
    for name, digests in BUILT_IN.items():
        for edition, in_hex in enumerate(digests, start=1):
            assert f"| `{name}` | {edition} | `{in_hex}` |" in doc


def test_commitments():
    for vector in VECTORS["commitments"]:
        game, deal, key, secret, pick, expected = map(unhex, vector.values())
        assert commitment(game, deal, key, secret + pick) == expected


def test_draws():
    for vector in VECTORS["draws"]:
        seed = digest("seed", *(unhex(secret) for _, secret in sorted(vector["openings"].items())))
        cards = cards_in(int.from_bytes(unhex(vector["pool"]), "little"))
        assert seed.hex() == vector["seed"]
        assert cards[uniform("card", seed, len(cards))] == vector["card"]
        assert uniform("lot", seed, len(vector["openings"])) == vector["lot"]
    for vector in VECTORS["uniform"]:
        value = uniform(vector["purpose"], unhex(vector["seed"]), int(vector["n"]))
        assert value == int(vector["value"])


def test_words():
    assert list(WORDS) == VECTORS["words"]
    assert len(set(WORDS)) == 256
    for vector in VECTORS["check_words"]:
        nonces = {unhex(key): unhex(nonce) for key, nonce in vector["nonces"].items()}
        assert list(check_words(nonces)) == vector["words"]


def test_the_shell_example_in_the_doc_is_true():
    if not all(map(shutil.which, ("bash", "sha256sum", "sed"))):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs bash and sha256sum")
    doc = (ROOT / "docs" / "protocol-reference.md").read_text(encoding="utf-8")
    script, printed = re.search(r"(?s)```sh\n(game=.*?)```.*?`([0-9a-f]{64})`", doc).groups()
    output = subprocess.run(
        [shutil.which("bash"), "-c", script], capture_output=True, text=True, check=True
    )
    game, deal, key, secret, pick = map(unhex, re.findall(r"(?m)^\w+=(\w+)$", script))
    assert key == Identity(bytes(32)).key
    assert output.stdout.split()[0] == printed == commitment(game, deal, key, secret + pick).hex()
