'use strict';
// The baseline: secret picks on boardgame.io. A client speaks enough of lanplay's JSON mode
// for one driver to time both.
//   node boardgame.js server HOST
//   node boardgame.js client HOST:PORT SEAT NAME...
const emit = (...events) =>
  process.stdout.write(events.map((event) => `${JSON.stringify(event)}\n`).join(''));

const game = {
  name: 'secret-pick',
  disableUndo: true,
  setup: () => ({ round: 0, picks: {}, revealed: null }),
  playerView: ({ G, playerID }) => ({
    ...G,
    picks: Object.fromEntries(
      Object.entries(G.picks).map(([id, pick]) => [id, id === playerID ? pick : null]),
    ),
  }),
  turn: {
    activePlayers: { all: 'picking', maxMoves: 1 },
    stages: {
      picking: {
        moves: {
          pick: {
            client: false,
            redact: true, // Otherwise the move log sends the argument to everyone.
            ignoreStaleStateID: true, // Otherwise simultaneous picks are dropped.
            move: ({ G, ctx, playerID, events }, choice) => {
              G.picks[playerID] = choice;
              if (Object.keys(G.picks).length < ctx.numPlayers) return;
              G.revealed = { ...G.picks };
              G.picks = {};
              G.round += 1;
              events.endTurn();
            },
          },
        },
      },
    },
  },
};

async function runServer(host) {
  const { Server } = require('boardgame.io/server');
  const server = Server({ games: [game], origins: [`http://${host}`] });
  // run() has no host option, but hands `port` to net.Server.listen unchanged.
  const { appServer } = await server.run({ port: { port: 0, host } });
  emit({ event: 'listening', port: appServer.address().port });
  process.stdin.resume();
}

function runClient(server, playerID, ...names) {
  const { Client } = require('boardgame.io/client');
  const { SocketIO } = require('boardgame.io/multiplayer');
  const client = Client({
    game, playerID, numPlayers: names.length, matchID: 'match', debug: false,
    multiplayer: SocketIO({ server, socketOpts: { transports: ['websocket'] } }),
  });
  let round = -1;
  client.subscribe((state) => {
    if (!state) return;
    const { G } = state;
    if (Object.entries(G.picks).some(([id, pick]) => id !== playerID && pick !== null)) {
      emit({ event: 'error', message: 'a pick leaked to a client' });
    }
    if (G.round <= round) {
      emit({ event: 'waiting', for: names.filter((_, id) => !(id in G.picks)) });
      return;
    }
    round = G.round;
    const picks = G.revealed && Object.fromEntries(names.map((name, id) => [name, G.revealed[id]]));
    emit(
      picks ? { event: 'result', picks } : { event: 'lobby', players: names },
      { event: 'waiting', for: names },
      { event: 'ask', id: round, kind: 'pick', options: names },
    );
  });
  require('readline')
    .createInterface({ input: process.stdin })
    .on('line', (line) => client.moves.pick(JSON.parse(line).value));
  client.start();
}

process.env.NODE_ENV = 'production';
// Only events may reach stdout.
console.log = console.error;
process.stdin.on('end', () => process.exit(0));
const [role, ...args] = process.argv.slice(2);
(role === 'server' ? runServer : runClient)(...args);
