"""The real client, modified to send different commitments to different players."""

import sys
from collections import Counter
from random import Random

from lanplay.cli import main
from lanplay.session.seat.local_seat import LocalSeat
from tools.simulator.cheats import Crook

crook = Crook(["two commits"], 2, Random(1), Counter())
crook.eagerness = 1
honest_flush = LocalSeat.flush


def flush(seat):
    send = seat._send
    if seat.active:
        crook.corrupt(seat.active.match)
    seat._send = lambda key, frame: (told := crook.tamper(key, frame)) and send(key, told)
    honest_flush(seat)
    seat._send = send


LocalSeat.flush = flush
sys.exit(main())
