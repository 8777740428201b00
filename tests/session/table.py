"""Real laptops in virtual time, with people who do only what the test tells them."""

from dataclasses import replace

from lanplay.games.base import Result
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence
from lanplay.record.audit import audit
from lanplay.session.commands import Answer
from lanplay.session.config import LaunchConfig
from lanplay_protocol.codec import unpack
from lanplay_protocol.frames import MAX_FRAME_BYTES, Frame
from lanplay_protocol.messages import parse_message
from tools.simulator.people import Players
from tools.simulator.world import World

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


class Table:
    def __init__(self, seed=1):
        self.world = World(seed)

    def launch(self, name, **config):
        node = self.world.add(LaunchConfig(name, **config))
        node.restarts = False
        node.start()
        return node

    def gather(self, players=3, /, **config):
        """A lobby in which nobody is ready yet."""
        nodes = [self.launch(name, **config) for name in NAMES[:players]]
        self.wait(4)
        return nodes

    def launch_bot(self, name, **config):
        """The product's bot, which answers by itself."""
        node = self.launch(name, bot=True, **config)
        Players(node, bots_secret=b"the bots' secret")
        return node

    def start_with_bots(self, people, bots, **requested):
        """Gives the people, then the bots."""
        size = len(people) + bots
        nodes = [self.launch(name, players=size, requested=requested) for name in people]
        nodes += [
            self.launch_bot(f"Bot {n}", players=size, requested=requested) for n in range(bots)
        ]
        return self._dealt(nodes)

    def start(self, players=3, teams=(), **requested):
        teams = [*teams, *[""] * players]
        nodes = [
            self.launch(name, team=team, players=players, requested=requested)
            for name, team in zip(NAMES[:players], teams, strict=False)
        ]
        return self._dealt(nodes)

    def start_laptops(self, laptops, bots=None, **requested):
        """`laptops` gives each owner's guests, and `bots` how many bots they add."""
        bots = bots or {}
        size = sum(1 + len(guests) + bots.get(name, 0) for name, guests in laptops.items())
        nodes = []
        for name, guests in laptops.items():
            nodes.append(self.launch(name, guests=guests, players=size, requested=requested))
            for _ in range(bots.get(name, 0)):
                nodes[-1].do("bot")
        return self._dealt(nodes)

    def _dealt(self, nodes):
        def has_a_card(seat):
            # This runs after every event, and a lobby's view is dear.
            play = seat.active and seat.view().play
            return play and play.card

        self.until(lambda: all(has_a_card(seat) for node in nodes for seat in node.seats.values()))
        for node in nodes:
            node.config = replace(node.config, players=None, guests=())
        return nodes

    def wait(self, seconds=0.1):
        self.world.run(seconds)

    def until(self, condition, within_s=10):
        assert self.world.run(within_s, condition), f"not within {within_s} virtual seconds"

    def answer(self, *nodes, value=None):
        """With the first option, unless told otherwise."""
        for node in nodes:
            question = node.view.play.question
            node.do("answer", _first_option(question) if value is None else value, question.id)
        self.wait()

    def answer_all(self, *nodes):
        """Every seat of these laptops gives the first option, if it has an open question."""
        for node in nodes:
            for key, seat in list(node.seats.items()):
                play = seat.view().play
                question = play and play.question
                if question and not question.answered:
                    with node.step(key):
                        seat.command(
                            Answer.of(question.id, question.options[:1] * len(question.texts))
                        )
        self.wait()

    def finish(self, *nodes):
        """Answers every ask to the end, and gives the audit that all of them agree on."""
        for _ in range(400):
            if all(node.view.ending for node in nodes):
                break
            self.answer_all(*nodes)
        transcripts = dict.fromkeys(list(node.transcripts.values())[-1] for node in nodes)
        reports = [audit(transcript) for transcript in transcripts]
        assert len({(report.verdict, report.fingerprint) for report in reports}) == 1
        return reports[0]

    def record(self, node):
        """Every frame that is sent to it from now on."""
        frames = []
        self.world.taps.append(lambda sender, to, frame: to is node and frames.append(frame))
        return frames


def _first_option(question):
    first = [question.options[0].value] * len(question.texts)
    return first if len(first) > 1 else first[0]


def results(node):
    play = node.view.play or node.view.ending.play
    return [entry for entry in play.log if isinstance(entry, Result)]


def notes(node):
    log = (node.view.play or node.view.ending.play).log
    return [sentence(entry) for entry in log if isinstance(entry, Fact)]


def picks(result):
    return {name: pick and pick[0].value for name, pick in result.picks.items()}


def names(node):
    return [person.name for person in (node.view.lobby or node.view.play).people]


def messages_in(frame):
    fields = unpack(frame, MAX_FRAME_BYTES)
    kind = fields.number()
    if kind not in (Frame.MESSAGES, Frame.WAVES):
        return []
    fields.blob(32)
    waves = fields.array(256) if kind == Frame.WAVES else fields
    return [parse_message(raw) for _ in range(len(waves)) for raw in waves.blobs(16, 0, 8192)]
