// Stands for a command: opens the services, prints their URLs, and ends by itself once its stdin closes.
import { subscribe } from 'node:diagnostics_channel';
import { openServices } from '../src/index.ts';

// A test that holds up a keeper's shutdown names the stopped process, which goes on once this command has reached that keeper.
const { CONTINUE_PID } = process.env;
if (CONTINUE_PID) {
  const connected = new Promise((resolve) =>
    subscribe('net.client.socket', ({ socket }) => socket.once('connect', resolve)),
  );
  void connected.then(() => process.kill(Number(CONTINUE_PID), 'SIGCONT'));
}

try {
  const services = await openServices(process.env);
  const signalListeners = ['SIGINT', 'SIGTERM'].flatMap((name) => process.listeners(name)).length;
  console.log(JSON.stringify({ ...services, signalListeners }));
  process.stdin.resume().on('end', services.release);
} catch (error) {
  console.log(JSON.stringify({ error: `${error.name}: ${error.message}` }));
}
