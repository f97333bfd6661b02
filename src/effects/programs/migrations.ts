// Tools that change a database without being given statements.
import { byName, isOneOf } from "../options.js";
import type { Invocation } from "../walk/invocation.js";

/** The words with which each one writes. */
const WRITES = byName<string>({
  prisma: "deploy dev reset resolve push seed execute",
  "drizzle-kit": "migrate push",
  knex: "migrate:latest migrate:up migrate:down migrate:rollback seed:run",
  "sequelize sequelize-cli": "db:migrate db:migrate:undo db:migrate:undo:all db:seed db:seed:all db:drop",
  "typeorm typeorm-ts-node-commonjs mikro-orm":
    "migration:run migration:revert migration:up migration:down migration:fresh schema:sync schema:drop",
  "manage.py django-admin django": "migrate loaddata flush createsuperuser",
  "alembic flask": "upgrade downgrade stamp",
  "rails rake": "db:migrate db:migrate:redo db:rollback db:seed db:setup db:prepare db:schema:load db:reset db:drop",
  "php artisan sail":
    "migrate migrate:rollback migrate:fresh migrate:reset db:seed db:wipe doctrine:migrations:migrate",
  mix: "ecto.migrate ecto.rollback ecto.setup ecto.reset ecto.drop",
  flyway: "migrate undo baseline repair clean",
  liquibase: "update update-count rollback rollback-count changelog-sync dropAll drop-all",
  "migrate goose dbmate": "up up-to up-by-one down down-to goto redo force migrate rollback reset drop",
  "diesel sqlx": "run revert redo setup reset drop",
  atlas: "apply down clean",
});
const REHEARSALS = "--help -h --dry-run --plan --check --sql --pretend";

/** Where they look for the database's address, if no flag gives it. */
const ADDRESS_VARIABLES = [
  ...["DATABASE_URL", "DIRECT_URL", "POSTGRES_URL", "DB_URL", "DB_HOST", "DB_NAME", "DB_DATABASE"],
  ...["PGHOST", "PGDATABASE", "FLYWAY_URL", "LIQUIBASE_COMMAND_URL", "GOOSE_DBSTRING"],
];

export function followMigration(call: Invocation): void {
  const words = WRITES.get(call.name);
  const verb = words && call.args.find((arg) => isOneOf(arg, words));
  if (!verb || call.args.some((arg) => isOneOf(arg, REHEARSALS))) return;
  const addresses = ADDRESS_VARIABLES.map((name) => call.scope.text(name));
  const subcommands = call.args.slice(0, call.args.indexOf(verb)).filter((arg) => /^[a-z]+$/.test(arg));
  const isGivenAddress = call.args.some((arg) => /^(?!file:).*:\/\//.test(arg.replace(/^-[\w-]+=/, "")));
  call.query(
    [{ effect: "write", verb: [call.name, ...subcommands, verb].join(" "), targets: [] }],
    [...call.args, ...addresses],
    isGivenAddress ? [] : ADDRESS_VARIABLES.filter((name) => call.scope.text(name) === undefined),
  );
}
