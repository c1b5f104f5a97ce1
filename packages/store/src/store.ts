import { Archiving } from './archiving.ts';
import { Bodies, type ReadArchived } from './bodies.ts';
import { Changes } from './changes.ts';
import { Crawls } from './crawls.ts';
import { Database } from './database.ts';
import { Deliveries } from './deliveries.ts';
import { type PageDetails, pageDetails } from './export-details.ts';
import { Fleet } from './fleet.ts';
import { Hosts } from './hosts.ts';
import { Ledger } from './ledger.ts';
import { Progress } from './progress.ts';
import { Results } from './results.ts';
import { Revisions } from './revisions.ts';
import { Runs } from './runs.ts';
import { migrate } from './schema.ts';

const noArchive: ReadArchived = () => Promise.reject(new Error('this store was opened with no reader of archives'));

/** Everything that is kept in Postgres. */
export class Store {
  readonly archiving: Archiving;
  readonly changes: Changes;
  readonly crawls: Crawls;
  readonly deliveries: Deliveries;
  readonly fleet: Fleet;
  readonly hosts: Hosts;
  readonly ledger: Ledger;
  readonly results: Results;
  readonly revisions: Revisions;
  readonly runs: Runs;
  readonly progress: Progress;

  private constructor(
    readonly db: Database,
    readArchived: ReadArchived,
  ) {
    const bodies = new Bodies(db, readArchived);
    this.archiving = new Archiving(db);
    this.changes = new Changes(db);
    this.crawls = new Crawls(db, bodies);
    this.deliveries = new Deliveries(db);
    this.fleet = new Fleet(db);
    this.hosts = new Hosts(db);
    this.ledger = new Ledger(db, bodies);
    this.results = new Results(db, bodies);
    this.revisions = new Revisions(db);
    this.runs = new Runs(db);
    this.progress = new Progress(db);
  }

  /** Connects, and brings the schema up to date. */
  static async open(url: string, readArchived = noArchive): Promise<Store> {
    const db = new Database(url);
    try {
      await migrate(db);
    } catch (error) {
      await db.close();
      throw error;
    }
    return new Store(db, readArchived);
  }

  pageDetails(keys: string[]): Promise<Map<string, PageDetails>> {
    return pageDetails(this.db, keys);
  }

  close(): Promise<void> {
    return this.db.close();
  }
}
