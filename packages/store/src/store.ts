import type { Log } from '@steadfetch/core';
import { Archiving } from './archive/archiving.ts';
import { Copies } from './copies/copies.ts';
import { Crawls } from './crawl/crawls.ts';
import { Database } from './database/database.ts';
import { Deliveries } from './deliveries/deliveries.ts';
import { Fleet } from './fleet/fleet.ts';
import { Hosts } from './fleet/hosts.ts';
import { Claims } from './ledger/claims.ts';
import { Ledger } from './ledger/ledger.ts';
import { Progress } from './reports/progress.ts';
import { Bodies, type ReadArchived } from './results/bodies.ts';
import { Changes } from './results/changes.ts';
import { type PageDetails, pageDetails, type ReadLarge } from './results/export-details.ts';
import { Responses } from './results/responses.ts';
import { Results } from './results/results.ts';
import { Revisions } from './revisions/revisions.ts';
import { Runs } from './runs/runs.ts';
import { Series } from './runs/series.ts';
import { Singles } from './runs/singles.ts';
import { CHECKSUM, migrate } from './schema/schema.ts';

function noArchive(): never {
  throw new Error('this store was opened with no reader of archives');
}

const SILENT: Log = { debug() {}, info() {}, warn() {}, error() {} };

interface StoreOptions {
  readArchived?: ReadArchived;
  readLarge?: ReadLarge;
  /** It is told how far an upgrade has got. */
  log?: Log;
}

/** Everything that is kept in Postgres. */
export class Store {
  readonly archiving: Archiving;
  readonly changes: Changes;
  readonly claims: Claims;
  readonly copies: Copies;
  readonly crawls: Crawls;
  readonly deliveries: Deliveries;
  readonly fleet: Fleet;
  readonly hosts: Hosts;
  readonly ledger: Ledger;
  readonly responses: Responses;
  readonly results: Results;
  readonly revisions: Revisions;
  readonly runs: Runs;
  readonly series: Series;
  readonly singles: Singles;
  readonly progress: Progress;

  private constructor(
    readonly db: Database,
    private readonly heartbeats: Database,
    readArchived: ReadArchived,
    private readonly readLarge: ReadLarge,
  ) {
    const bodies = new Bodies(db, readArchived);
    this.archiving = new Archiving(db);
    this.changes = new Changes(db);
    this.copies = new Copies(db);
    this.crawls = new Crawls(db, bodies);
    this.deliveries = new Deliveries(db);
    this.fleet = new Fleet(db, heartbeats, CHECKSUM);
    this.hosts = new Hosts(db);
    this.ledger = new Ledger(db);
    this.claims = new Claims(db);
    this.responses = new Responses(db, bodies);
    this.results = new Results(db, bodies);
    this.revisions = new Revisions(db);
    this.runs = new Runs(db);
    this.series = new Series(db);
    this.singles = new Singles(db);
    this.progress = new Progress(db);
  }

  /** Connects, and brings the schema up to date. */
  static async open(
    url: string,
    { readArchived = noArchive, readLarge = noArchive, log = SILENT }: StoreOptions = {},
  ): Promise<Store> {
    const db = new Database(url);
    try {
      await migrate(db, log);
    } catch (error) {
      await db.close();
      throw error;
    }
    return new Store(db, new Database(url, 1), readArchived, readLarge);
  }

  pageDetails(keys: string[]): Promise<Map<string, PageDetails>> {
    return pageDetails(this.db, keys, this.readLarge);
  }

  async close(): Promise<void> {
    await Promise.all([this.db.close(), this.heartbeats.close()]);
  }
}
