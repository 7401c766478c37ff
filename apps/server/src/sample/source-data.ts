const YEARS = [2022, 2023, 2024, 2025];
const CHANNELS = ['store', 'web', 'phone', 'partner'];
const SALES = 1_200_000;

const PARTITIONS = YEARS.flatMap((year) => [
  `CREATE TABLE shop.sales_${year} PARTITION OF shop.sales
    FOR VALUES FROM ('${year}-01-01') TO ('${year + 1}-01-01') PARTITION BY LIST (channel);`,
  ...CHANNELS.map(
    (channel) =>
      `CREATE TABLE shop.sales_${year}_${channel} PARTITION OF shop.sales_${year} FOR VALUES IN ('${channel}');`,
  ),
]).join('\n');

/** Sent as one query, so it is one transaction: a seeding that is killed leaves nothing. */
export const SOURCE_DATA = `
CREATE SCHEMA shop;

CREATE TABLE shop.regions (id integer PRIMARY KEY, name text NOT NULL);
INSERT INTO shop.regions
SELECT id, name FROM unnest(ARRAY['North', 'East', 'South', 'West', 'Central', 'Islands']) WITH ORDINALITY AS r (name, id);

CREATE TABLE shop.stores (
  id integer PRIMARY KEY,
  region_id integer NOT NULL REFERENCES shop.regions,
  name text NOT NULL,
  opened_on date NOT NULL
);
INSERT INTO shop.stores
SELECT n, 1 + n % 6,
  (ARRAY['Harbour', 'Market', 'Station', 'Riverside', 'Airport'])[1 + n % 5] || ' ' || n,
  DATE '2005-01-01' + n * 47
FROM generate_series(1, 120) AS n;

CREATE TABLE shop.products (
  id integer PRIMARY KEY,
  name text NOT NULL,
  category text NOT NULL,
  price numeric(8, 2) NOT NULL,
  details jsonb
);
INSERT INTO shop.products
SELECT n,
  (ARRAY['Oak', 'Steel', 'Copper', 'Linen', 'Glass', 'Bamboo', 'Slate'])[1 + n % 7] || ' '
    || (ARRAY['bowl', 'lamp', 'planter', 'tray', 'shelf'])[1 + n % 5] || ' ' || n,
  (ARRAY['Kitchen', 'Lighting', 'Garden', 'Dining', 'Storage'])[1 + n % 5],
  (199 + n * 3701 % 15000) * 0.01,
  CASE WHEN n % 9 > 0 THEN jsonb_build_object('grams', 50 + n * 31 % 4000, 'fragile', n % 7 = 4) END
FROM generate_series(1, 2000) AS n;

CREATE TABLE shop.sales (
  id bigint NOT NULL,
  sold_on date NOT NULL,
  channel text NOT NULL,
  store_id integer NOT NULL,
  product_id integer NOT NULL,
  quantity smallint NOT NULL,
  amount numeric(10, 2) NOT NULL,
  coupon text
) PARTITION BY RANGE (sold_on);
${PARTITIONS}

INSERT INTO shop.sales
SELECT n,
  DATE '${YEARS[0]}-01-01' + ((n - 1) * ${YEARS.length * 365} / ${SALES})::integer,
  CASE WHEN mix % 101 < 42 THEN 'store' WHEN mix % 101 < 76 THEN 'web' WHEN mix % 101 < 88 THEN 'phone' ELSE 'partner' END,
  1 + mix % 120, product, quantity,
  quantity * (199 + product * 3701 % 15000) * 0.01,
  CASE WHEN mix % 13 = 0 THEN 'SAVE' || 5 * (1 + mix % 4) END
FROM generate_series(1::bigint, ${SALES}) AS n,
  LATERAL (SELECT n * 2654435761 % 4294967291 AS mix) AS mixed,
  LATERAL (SELECT 1 + mix / 120 % 2000 AS product, 1 + mix % 7 AS quantity) AS line;
ALTER TABLE shop.sales ADD PRIMARY KEY (id, sold_on, channel);

ANALYZE shop.regions, shop.stores, shop.products, shop.sales;
`;
