"""A modified lanplay. It asks for every hash that it hears of, and records all that it is sent."""

import os
import sys
from pathlib import Path

from lanplay.cli import main
from lanplay.session.seat.local_seat import LocalSeat
from lanplay_protocol.frames import Frame

honest_receive = LocalSeat.receive
asked = set()


def receive(seat, sender, payload):
    with open(Path(os.environ["LANPLAY_HOME"], "overheard"), "ab") as record:
        record.write(payload)
    honest_receive(seat, sender, payload)
    for key, presence in seat.mesh.everyone().items():
        if presence.parcel and presence.parcel not in asked:
            asked.add(presence.parcel)
            seat._outbox.append((key, Frame.WANT.of(presence.parcel, 0, 2**17)))


LocalSeat.receive = receive
sys.exit(main())
