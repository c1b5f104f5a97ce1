// Stands for a command: opens the services, prints their URLs, and ends by itself once its stdin closes.
import { openServices } from '../src/index.ts';

try {
  const services = await openServices(process.env);
  const signalListeners = ['SIGINT', 'SIGTERM'].flatMap((name) => process.listeners(name)).length;
  console.log(JSON.stringify({ ...services, signalListeners }));
  process.stdin.resume().on('end', services.release);
} catch (error) {
  console.log(JSON.stringify({ error: `${error.name}: ${error.message}` }));
}
