import { Changes } from './changes.ts';
import { Crawls } from './crawls.ts';
import { Database } from './database.ts';
import { Deliveries } from './deliveries.ts';
import { Fleet } from './fleet.ts';
import { Hosts } from './hosts.ts';
import { Ledger } from './ledger.ts';
import { Progress } from './progress.ts';
import { Results } from './results.ts';
import { Runs } from './runs.ts';
import { migrate } from './schema.ts';

/** Everything that is kept in Postgres. */
export class Store {
  readonly changes: Changes;
  readonly crawls: Crawls;
  readonly deliveries: Deliveries;
  readonly fleet: Fleet;
  readonly hosts: Hosts;
  readonly ledger: Ledger;
  readonly results: Results;
  readonly runs: Runs;
  readonly progress: Progress;

  private constructor(readonly db: Database) {
    this.changes = new Changes(db);
    this.crawls = new Crawls(db);
    this.deliveries = new Deliveries(db);
    this.fleet = new Fleet(db);
    this.hosts = new Hosts(db);
    this.ledger = new Ledger(db);
    this.results = new Results(db);
    this.runs = new Runs(db);
    this.progress = new Progress(db);
  }

  /** Connects, and brings the schema up to date. */
  static async open(url: string): Promise<Store> {
    const db = new Database(url);
    try {
      await migrate(db);
    } catch (error) {
      await db.close();
      throw error;
    }
    return new Store(db);
  }

  close(): Promise<void> {
    return this.db.close();
  }
}
