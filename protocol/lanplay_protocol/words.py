"""Hashes as words that people can read to each other."""

from collections.abc import Mapping

from lanplay_protocol.crypto import digest

# Eighty bits: even a stranger who picks keys for two tables at once needs about 2**40 tries.
CHECK_WORD_COUNT = 10

_LIST = """
acorn actor album amber angel ant apple apron arrow atlas attic bacon badge bagel baker banjo
barn basil beach bean bee bell bench berry bike bird bison boat book boot bowl bread
brick broom brush bus cabin cake camel candy canoe cape card cat cave cedar chain chair
chalk chess chief cider city clam cliff clock cloud clown coal cobra cocoa comet coral corn
cow crab crane crow crown cube cup daisy deer desk disco dog doll door dove drum
duck dune eagle earth echo egg elbow elf elm fairy farm fence fern ferry field fig
film fire fish flag flute foam fog fork fox frog fruit fudge gate gecko gem ghost
giant gift glass globe glove goat gold goose grape gravy gull harp hawk hazel hedge hen
hill hippo honey hook horse hotel house ice igloo ink iris iron ivy jade jam jar
jazz jelly judge juice kayak key king kite kiwi knee koala lake lamp lava leaf lemon
lily lime lion llama log lotus lunch magic mango map maple mask melon milk mint mole
moon moss moth mouse mud music nest net night nurse nut oak oasis ocean olive onion
opera orbit otter oven owl paint palm panda paper park pasta peach pearl piano pie pig
pilot pizza plum poem pond pony poppy puppy queen quilt radio raft rain raven rice ring
river road robin robot rock roof rope rose ruby salad salt sand scarf seal shark sheep
shoe silk sky sled snail snow soap sofa soup spoon star stone storm sugar sun swan
"""
WORDS = tuple(_LIST.split())


def in_words(data: bytes) -> tuple[str, ...]:
    return tuple(WORDS[byte] for byte in data)


def check_words(nonces: Mapping[bytes, bytes]) -> tuple[str, ...]:
    """From each player's key and fresh nonce, so that no search can be made in advance."""
    players = (key + nonce for key, nonce in sorted(nonces.items()))
    return in_words(digest("words", *players)[:CHECK_WORD_COUNT])
