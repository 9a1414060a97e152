
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA format_1;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE format_1.cancels (
    order_id text NOT NULL COLLATE pg_catalog."C",
    sku text COLLATE pg_catalog."C",
    quantity bigint,
    import_id integer
);
CREATE TABLE format_1.categories (
    path text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL
);
CREATE TABLE format_1.counted_products (
    product_id text NOT NULL COLLATE pg_catalog."C",
    first_ms bigint NOT NULL
);
CREATE TABLE format_1.event_ids (
    key uuid NOT NULL,
    received_minute integer NOT NULL,
    import_id integer
);
CREATE TABLE format_1.experiment_activity (
    first_ms bigint NOT NULL,
    last_ms bigint NOT NULL,
    user_ids text[] NOT NULL COLLATE pg_catalog."C",
    session_ids text[] NOT NULL COLLATE pg_catalog."C",
    times_ms bigint[] NOT NULL,
    views smallint[] NOT NULL,
    import_id integer
);
ALTER TABLE ONLY format_1.experiment_activity ALTER COLUMN user_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.experiment_activity ALTER COLUMN session_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.experiment_activity ALTER COLUMN times_ms SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.experiment_activity ALTER COLUMN views SET STORAGE EXTERNAL;
CREATE TABLE format_1.experiment_erasures (
    id_hash text NOT NULL,
    erased_at_ms bigint NOT NULL
);
CREATE TABLE format_1.experiment_exposures (
    experiment_id integer NOT NULL,
    user_ids text[] NOT NULL COLLATE pg_catalog."C",
    session_ids text[] NOT NULL COLLATE pg_catalog."C",
    times_ms bigint[] NOT NULL,
    variants smallint[] NOT NULL
);
ALTER TABLE ONLY format_1.experiment_exposures ALTER COLUMN user_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.experiment_exposures ALTER COLUMN session_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.experiment_exposures ALTER COLUMN times_ms SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.experiment_exposures ALTER COLUMN variants SET STORAGE EXTERNAL;
CREATE TABLE format_1.experiments (
    experiment_id integer NOT NULL,
    ranking text NOT NULL,
    plan jsonb NOT NULL,
    started_at_ms bigint NOT NULL,
    ended_at_ms bigint,
    changed_at timestamp with time zone NOT NULL,
    final_totals jsonb
);
ALTER TABLE format_1.experiments ALTER COLUMN experiment_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME format_1.experiments_experiment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE format_1.imported_changes (
    import_id integer NOT NULL,
    slices text NOT NULL
);
CREATE TABLE format_1.imported_edits (
    import_id integer NOT NULL,
    subject text NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    before json NOT NULL,
    after json NOT NULL
);
CREATE TABLE format_1.imports (
    import_id integer NOT NULL,
    kind text NOT NULL,
    files text[] NOT NULL,
    started_at_ms bigint NOT NULL,
    state text NOT NULL,
    counts jsonb
);
ALTER TABLE format_1.imports ALTER COLUMN import_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME format_1.imports_import_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE format_1.log (
    seq bigint NOT NULL,
    engagement text NOT NULL,
    sales text NOT NULL,
    change_count integer NOT NULL,
    event_count integer NOT NULL,
    written_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY format_1.log ALTER COLUMN engagement SET STORAGE EXTERNAL;
ALTER TABLE ONLY format_1.log ALTER COLUMN sales SET STORAGE EXTERNAL;
CREATE TABLE format_1.log_head (
    seq bigint NOT NULL,
    catalogue_seq bigint NOT NULL
);
CREATE TABLE format_1.migrations (
    number integer NOT NULL
);
CREATE TABLE format_1.order_lines (
    order_id text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    product_id text NOT NULL COLLATE pg_catalog."C",
    occurred_at_ms bigint NOT NULL,
    cell smallint NOT NULL,
    quantity bigint NOT NULL,
    amount double precision NOT NULL,
    quantity_left bigint NOT NULL,
    revenue_left double precision NOT NULL,
    shopper text COLLATE pg_catalog."C",
    user_id text COLLATE pg_catalog."C",
    session_id text COLLATE pg_catalog."C",
    import_id integer
);
CREATE TABLE format_1.pin_changes (
    change_id integer NOT NULL,
    changed_at_ms bigint NOT NULL,
    action text NOT NULL,
    pin_id integer NOT NULL,
    pin jsonb NOT NULL
);
ALTER TABLE format_1.pin_changes ALTER COLUMN change_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME format_1.pin_changes_change_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE format_1.pins (
    pin_id integer NOT NULL,
    pin jsonb NOT NULL
);
ALTER TABLE format_1.pins ALTER COLUMN pin_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME format_1.pins_pin_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE format_1.products (
    product_id text NOT NULL COLLATE pg_catalog."C",
    name text,
    brand text,
    price double precision,
    image_url text,
    url text,
    categories text[] NOT NULL,
    sold_out boolean NOT NULL,
    hidden boolean NOT NULL,
    removed boolean NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE format_1.rejects (
    reject_id bigint NOT NULL,
    rejected_at_ms bigint NOT NULL,
    source text NOT NULL,
    place text NOT NULL,
    reason text NOT NULL
);
ALTER TABLE format_1.rejects ALTER COLUMN reject_id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME format_1.rejects_reject_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE format_1.shop (
    shop_id text NOT NULL,
    time_zone text NOT NULL,
    generation integer DEFAULT 0 NOT NULL,
    has_boards boolean DEFAULT false NOT NULL,
    pruned_at_ms bigint DEFAULT 0 NOT NULL
);
CREATE TABLE format_1.shoppers (
    user_id text NOT NULL COLLATE pg_catalog."C",
    gender text NOT NULL,
    birth_year smallint
);
CREATE TABLE format_1.totals (
    grain text NOT NULL COLLATE pg_catalog."C",
    start_ms bigint NOT NULL,
    signal text NOT NULL COLLATE pg_catalog."C",
    cell smallint NOT NULL,
    block smallint NOT NULL,
    amounts text NOT NULL
);
ALTER TABLE ONLY format_1.totals ALTER COLUMN amounts SET STORAGE EXTERNAL;
CREATE TABLE format_1.totals_head (
    folded_seq bigint NOT NULL
);
CREATE TABLE format_1.variants (
    variant_id text NOT NULL COLLATE pg_catalog."C",
    product_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE format_1.view_marks (
    key uuid NOT NULL,
    received_minute integer NOT NULL,
    import_id integer
);
CREATE TABLE format_1.votes (
    shopper text NOT NULL COLLATE pg_catalog."C",
    product_id text NOT NULL COLLATE pg_catalog."C",
    import_id integer NOT NULL,
    occurred_at_ms bigint NOT NULL,
    cell smallint NOT NULL,
    liked boolean NOT NULL
);
INSERT INTO format_1.cancels VALUES
	('o1', 'mug', 1, NULL),
	('o3', 'coat-m', NULL, NULL),
	('o4', NULL, NULL, NULL),
	('o5', 'jug', 2, NULL),
	('not-yet', 'mug', 1, NULL),
	('f1', 'pot', 1, 1);
INSERT INTO format_1.categories VALUES
	('kitchen', 2),
	('kitchen/cups', 2);
INSERT INTO format_1.counted_products VALUES
	('p', 1772346600000),
	('mug', 1775091600000),
	('coat', 1775001600000),
	('late-size', 1775001600000),
	('가방', 1775610000000),
	('jug', 1775264400000),
	('pot', 1775001600000),
	('gone', 1774969200000);
INSERT INTO format_1.event_ids VALUES
	('51d3a61f-310a-df9f-6f65-51a208a93ae6', 29596709, NULL),
	('28b951aa-6b66-3921-e658-43aeeeff4069', 29596709, NULL),
	('091a25b8-fce3-b12a-c5c3-c106cca4b8ec', 29596709, NULL),
	('9518669b-bf89-fd35-b669-02774c84194d', 29596709, NULL),
	('18449333-86e5-3626-2e18-94d810bb5ff2', 29596709, NULL),
	('5d4e6a78-6aeb-b839-71e0-2ba07d98d51d', 29596709, NULL),
	('034d003d-e299-5ffb-09eb-a77d1b87dd8a', 29596709, NULL),
	('ea717437-bd44-8e63-21b2-b9c6a2b960e7', 29596709, NULL),
	('2155a39c-b3ba-a716-6871-a29b767d195a', 29596709, NULL),
	('75481dac-446e-85f7-de2a-82b6e113f886', 29596709, NULL),
	('e44dbea6-3ce1-5eba-2bf7-3ad5a1ff911a', 29596709, NULL),
	('e35201b3-f03c-27e6-7590-6a0dd61245f8', 29596709, NULL),
	('2996ef7f-2189-e0ed-937e-4ecafdf956e2', 29596709, NULL),
	('dbcab9c1-2316-afd2-1005-eb17bfacdf10', 29596709, NULL),
	('ae1a1d75-770b-94e0-2b84-44b410504758', 29596709, NULL),
	('cf896332-ddfe-2c7b-7e3b-d10600f295a0', 29596709, NULL),
	('3da1aae4-46d9-4515-e14a-1bd90b3e1aa2', 29596709, NULL),
	('dc1fe13f-fbc3-fb29-9a29-720e42779881', 29596709, NULL),
	('6230382c-3da6-1b86-f172-cca31a4c5daa', 29596709, NULL),
	('c9f25497-d43d-477b-cccc-00924b010d78', 29596709, NULL),
	('27fb2426-81a9-550a-7e6e-00c50e0f5cf7', 29596709, NULL),
	('2f4e4418-cd3c-9813-c3f2-4e26e40fb437', 29596709, NULL),
	('ef798dfb-cc5c-ff10-17bd-a74d9c565550', 29596709, NULL),
	('ac4a76d3-1597-022e-5fa7-7a0d70522aaa', 29596709, NULL),
	('1eb112fc-e58b-05d2-f6d4-99d79389fc8c', 29596709, NULL),
	('37e3a7a7-cbdd-11e9-efdd-82cdf656433d', 29596709, 1),
	('7d628139-3d19-425d-0a94-e66a9e793fcd', 29596709, 1),
	('93f219dc-a72f-1074-b440-cd2f1bde270b', 29596709, 1),
	('4ddf65f6-5bda-f467-2fe8-f938dfb46b11', 29596709, 1),
	('1eb845e8-17a6-6254-39b7-31cd75d63a10', 29596709, 1),
	('48848920-80e4-c796-5cd3-50d6214ca67e', 29596709, 1),
	('4617ef1a-f8c8-d575-e8d3-6e82f8914cba', 29596709, 1),
	('617ac89d-f3d0-c994-56f9-78863c9f5720', 29596709, 1),
	('509edf36-54b0-fa3b-c16e-147ac759898d', 29596709, 1),
	('ba336547-595e-4e0b-db86-dd8d5cee7716', 29596709, NULL),
	('ed4bfc63-2f53-6378-31a1-bc96ac444067', 29596709, NULL),
	('4d7e455c-9dca-aa8f-cd7e-4df8a586c45b', 29596709, NULL),
	('68d275c6-cd1a-04c7-af1e-5ef3df14bbd8', 29596709, NULL),
	('06b60fd3-4f43-0602-16e0-fe3280a65c03', 29596710, NULL),
	('3e273747-f171-f953-38c7-a10189fa1274', 29596710, NULL),
	('9751c43f-27d5-f2d4-036f-a4f920ee2314', 29596710, NULL);
INSERT INTO format_1.experiment_activity VALUES
	(1775802540000, 1775802540000, '{"shopper-7-\"한\\{,}",member}', '{NULL,"shopper-9-\"한\\{,}"}', '{1775802540000,1775802540000}', '{1,0}', NULL);
INSERT INTO format_1.experiment_erasures VALUES
	('7TgEFqtDeF9QfBYiqx3spObUaIC06lkfzTg6cCFo0oI=', 1775802540000),
	('7TgEFqtDeF9QfBYiqx3spObUaIC06lkfzTg6cCFo0oI=', 1775802540000);
INSERT INTO format_1.experiment_exposures VALUES
	(2, '{"shopper-7-\"한\\{,}",NULL,NULL}', '{NULL,"shopper-9-\"한\\{,}",NULL}', '{1775802540000,1775802540000,1775802540000}', '{1,0,1}');
INSERT INTO format_1.experiments OVERRIDING SYSTEM VALUE VALUES
	(1, 'POPULARITY', '{"key": "8deaa394a41d5beb", "control": "count", "variants": [{"name": "count", "share": 0.5, "algorithm": {"weights": {"likes": 0.2, "views": 0.1, "orders": 0.7}}}, {"name": "linear", "share": 0.5, "algorithm": {"weights": {"likes": 0.2, "views": 0.1, "revenue": 0.7}}}]}', 1772346600000, 1772346600000, '2027-01-02 14:15:37.090944+00', '[{"name": "count", "mixed": {"views": 0, "revenue": 0, "shoppers": 0, "converted": 0, "viewsSquares": 0, "revenueSquares": 0}, "share": 0.5, "totals": {"views": 0, "revenue": 0, "shoppers": 0, "converted": 0, "viewsSquares": 0, "revenueSquares": 0}}, {"name": "linear", "mixed": {"views": 0, "revenue": 0, "shoppers": 0, "converted": 0, "viewsSquares": 0, "revenueSquares": 0}, "share": 0.5, "totals": {"views": 0, "revenue": 10, "shoppers": 1, "converted": 1, "viewsSquares": 0, "revenueSquares": 100}}]'),
	(2, 'POPULARITY', '{"key": "0979890aab0707db", "control": "count", "variants": [{"name": "count", "share": 0.5, "algorithm": {"weights": {"likes": 0.2, "views": 0.1, "orders": 0.7}}}, {"name": "log", "share": 0.5, "algorithm": {"weights": {"likes": 0.2, "views": 0.1, "logRevenue": 0.7}}}]}', 1775802540000, NULL, '2027-01-02 14:15:38.109287+00', NULL);
INSERT INTO format_1.imported_changes VALUES
	(1, '[{"signal":"views","startMs":1775001600000,"cell":0,"amounts":["pot",2,"late-size",1]},{"signal":"carts","startMs":1775002200000,"cell":0,"amounts":["pot",1]},{"signal":"likes","startMs":1775002800000,"cell":0,"amounts":["pot",1]}]');
INSERT INTO format_1.imported_edits VALUES
	(1, 'product', 'pot', 'null', '{"productId":"pot","name":"Pot","brand":null,"price":null,"imageUrl":null,"url":null,"categories":[],"soldOut":false,"hidden":false,"variantIds":[]}'),
	(2, 'product', 'jug', 'null', '{"productId":"jug","name":"Jug","brand":null,"price":null,"imageUrl":null,"url":null,"categories":["kitchen"],"soldOut":false,"hidden":false,"variantIds":[]}'),
	(2, 'product', 'mug', '{"productId":"mug","name":"Mug","brand":null,"price":10,"imageUrl":null,"url":null,"categories":["kitchen/cups"],"soldOut":false,"hidden":false,"variantIds":[]}', '{"productId":"mug","name":"Big mug","brand":null,"price":10,"imageUrl":null,"url":null,"categories":["kitchen/cups"],"soldOut":false,"hidden":false,"variantIds":[]}'),
	(3, 'shopper', 'bob', 'null', '{"userId":"bob","gender":"M","birthYear":null}');
INSERT INTO format_1.imports OVERRIDING SYSTEM VALUE VALUES
	(1, 'events', '{rows.csv}', 1775802540000, 'done', '{"ignored": 0, "accepted": 9, "rejected": 0, "duplicates": 0}'),
	(2, 'products', '{rows.csv}', 1775802540000, 'done', '{"ignored": 0, "accepted": 2, "rejected": 0, "duplicates": 0}'),
	(3, 'shoppers', '{rows.csv}', 1775802540000, 'done', '{"ignored": 0, "accepted": 1, "rejected": 0, "duplicates": 0}'),
	(4, 'events', '{rows.csv}', 1775802540000, 'undone', '{"ignored": 0, "accepted": 1, "rejected": 0, "duplicates": 0}');
INSERT INTO format_1.log VALUES
	(1, '[]', '[{"signal":"orders","startMs":1772346600000,"cell":0,"amounts":["p",1]},{"signal":"units","startMs":1772346600000,"cell":0,"amounts":["p",1]},{"signal":"revenue","startMs":1772346600000,"cell":0,"amounts":["p",10000]},{"signal":"logRevenue","startMs":1772346600000,"cell":0,"amounts":["p",2398]}]', 84, 1, '2027-01-02 14:15:36.691926+00'),
	(2, '[]', '[]', 0, 0, '2027-01-02 14:15:37.143696+00'),
	(3, '[{"signal":"views","startMs":1775091600000,"cell":9,"amounts":["mug",1]},{"signal":"views","startMs":1775098800000,"cell":9,"amounts":["mug",1]},{"signal":"views","startMs":1775801100000,"cell":14,"amounts":["mug",1]},{"signal":"views","startMs":1775696400000,"cell":0,"amounts":["coat",1]},{"signal":"views","startMs":1775178000000,"cell":0,"amounts":["late-size",1]},{"signal":"carts","startMs":1775797200000,"cell":9,"amounts":["가방",1]},{"signal":"likes","startMs":1775264400000,"cell":0,"amounts":["jug",1,"coat",1]},{"signal":"likes","startMs":1775178000000,"cell":9,"amounts":["mug",1]}]', '[{"signal":"orders","startMs":1775350800000,"cell":9,"amounts":["mug",1]},{"signal":"orders","startMs":1775354400000,"cell":9,"amounts":["mug",1]},{"signal":"orders","startMs":1775437200000,"cell":0,"amounts":["coat",1]},{"signal":"orders","startMs":1775610000000,"cell":0,"amounts":["jug",2,"가방",2]},{"signal":"orders","startMs":1775613600000,"cell":0,"amounts":["jug",1]},{"signal":"units","startMs":1775350800000,"cell":9,"amounts":["mug",2]},{"signal":"units","startMs":1775354400000,"cell":9,"amounts":["mug",1]},{"signal":"units","startMs":1775437200000,"cell":0,"amounts":["coat",1]},{"signal":"units","startMs":1775610000000,"cell":0,"amounts":["jug",7,"가방",2]},{"signal":"units","startMs":1775613600000,"cell":0,"amounts":["jug",1]},{"signal":"revenue","startMs":1775350800000,"cell":9,"amounts":["mug",200000]},{"signal":"revenue","startMs":1775354400000,"cell":9,"amounts":["mug",19990]},{"signal":"revenue","startMs":1775437200000,"cell":0,"amounts":["coat",80000]},{"signal":"revenue","startMs":1775610000000,"cell":0,"amounts":["jug",49000,"가방",14000]},{"signal":"revenue","startMs":1775613600000,"cell":0,"amounts":["jug",2000]},{"signal":"logRevenue","startMs":1775350800000,"cell":9,"amounts":["mug",5303]},{"signal":"logRevenue","startMs":1775354400000,"cell":9,"amounts":["mug",3044]},{"signal":"logRevenue","startMs":1775437200000,"cell":0,"amounts":["coat",4394]},{"signal":"logRevenue","startMs":1775610000000,"cell":0,"amounts":["jug",5438,"가방",4158]},{"signal":"logRevenue","startMs":1775613600000,"cell":0,"amounts":["jug",1099]}]', 593, 25, '2027-01-02 14:15:37.158561+00'),
	(4, '[]', '[]', 0, 0, '2027-01-02 14:15:37.311709+00'),
	(5, '[{"signal":"likes","startMs":1775178000000,"cell":9,"amounts":["mug",-1]},{"signal":"likes","startMs":1775002800000,"cell":0,"amounts":["pot",2]},{"signal":"views","startMs":1775001600000,"cell":0,"amounts":["pot",2,"late-size",1]},{"signal":"carts","startMs":1775002200000,"cell":0,"amounts":["pot",1]}]', '[]', 85, 7, '2027-01-02 14:15:37.337696+00'),
	(6, '[]', '[{"signal":"orders","startMs":1775003400000,"cell":0,"amounts":["pot",1]},{"signal":"units","startMs":1775003400000,"cell":0,"amounts":["pot",3]},{"signal":"revenue","startMs":1775003400000,"cell":0,"amounts":["pot",60000]},{"signal":"logRevenue","startMs":1775003400000,"cell":0,"amounts":["pot",4111]}]', 84, 1, '2027-01-02 14:15:37.376694+00'),
	(7, '[]', '[{"signal":"units","startMs":1775003400000,"cell":0,"amounts":["pot",-1]},{"signal":"revenue","startMs":1775003400000,"cell":0,"amounts":["pot",-20000]},{"signal":"logRevenue","startMs":1775003400000,"cell":0,"amounts":["pot",-397]}]', 63, 1, '2027-01-02 14:15:37.398352+00'),
	(8, '[]', '[]', 0, 0, '2027-01-02 14:15:37.50555+00'),
	(9, '[{"signal":"views","startMs":1774969200000,"cell":0,"amounts":["gone",1]}]', '[]', 21, 1, '2027-01-02 14:15:37.602803+00'),
	(10, '[{"signal":"views","startMs":1774969200000,"cell":0,"amounts":["gone",-1]}]', '[]', 21, 0, '2027-01-02 14:15:37.615049+00'),
	(11, '[{"signal":"views","startMs":1775178000000,"cell":0,"amounts":["late-size",-1,"coat",1]},{"signal":"views","startMs":1775001600000,"cell":0,"amounts":["late-size",-1,"coat",1]}]', '[]', 44, 0, '2027-01-02 14:15:37.643024+00'),
	(12, '[]', '[]', 0, 0, '2027-01-02 14:15:37.657927+00'),
	(13, '[]', '[]', 0, 0, '2027-01-02 14:15:37.663732+00'),
	(14, '[]', '[]', 0, 0, '2027-01-02 14:15:37.670299+00'),
	(15, '[{"signal":"views","startMs":1775802300000,"cell":0,"amounts":["mug",1]},{"signal":"carts","startMs":1775802300000,"cell":0,"amounts":["mug",1]}]', '[]', 42, 2, '2027-01-02 14:15:38.156686+00'),
	(16, '[]', '[{"signal":"orders","startMs":1775802300000,"cell":0,"amounts":["p",2]},{"signal":"units","startMs":1775802300000,"cell":0,"amounts":["p",3]},{"signal":"revenue","startMs":1775802300000,"cell":0,"amounts":["p",30000]},{"signal":"logRevenue","startMs":1775802300000,"cell":0,"amounts":["p",5443]}]', 84, 2, '2027-01-02 14:15:38.169199+00'),
	(17, '[{"signal":"views","startMs":1775802600000,"cell":0,"amounts":["jug",2]}]', '[{"signal":"orders","startMs":1775802600000,"cell":0,"amounts":["p",1]},{"signal":"units","startMs":1775802600000,"cell":0,"amounts":["p",1]},{"signal":"revenue","startMs":1775802600000,"cell":0,"amounts":["p",10000]},{"signal":"logRevenue","startMs":1775802600000,"cell":0,"amounts":["p",2398]}]', 105, 3, '2027-01-02 14:15:38.259129+00');
INSERT INTO format_1.log_head VALUES
	(17, 14);
INSERT INTO format_1.migrations VALUES
	(1),
	(2),
	(3);
INSERT INTO format_1.order_lines VALUES
	('settled', 'p', 'p', 1772346600000, 0, 1, 10, 1, 10, 'u:shopper-3-"한\{,}', 'shopper-3-"한\{,}', NULL, NULL),
	('o1', 'mug', 'mug', 1775350800000, 9, 3, 300, 2, 200, 'u:ann', 'ann', 'phone', NULL),
	('o2', 'mug', 'mug', 1775354400000, 9, 1, 19.99, 1, 19.99, 'u:ann', 'ann', NULL, NULL),
	('o3', 'coat-s', 'coat', 1775437200000, 0, 1, 80, 1, 80, NULL, NULL, NULL, NULL),
	('o3', 'coat-m', 'coat', 1775437200000, 0, 2, 170, 0, 0, NULL, NULL, NULL, NULL),
	('o4', 'jug', 'jug', 1775523600000, 0, 2, 30, 0, 0, 'u:bob', 'bob', NULL, NULL),
	('o5', 'jug', 'jug', 1775610000000, 0, 5, 75, 3, 45, 'u:bob', 'bob', NULL, NULL),
	('o6', '가방', '가방', 1775610000000, 0, 1, 7, 1, 7, 'u:undefined', 'undefined', NULL, NULL),
	('o7', '가방', '가방', 1775610000000, 0, 1, 7, 1, 7, 'u:undefined', 'undefined', NULL, NULL),
	('6230382c3da61b86f172cca31a4c5daa', 'jug', 'jug', 1775610000000, 0, 4, 4, 4, 4, '', NULL, NULL, NULL),
	('f1', 'pot', 'pot', 1775003400000, 0, 3, 60, 2, 40, 'u:cat', 'cat', NULL, 1),
	('by-buyer', 'p', 'p', 1775802540000, 0, 2, 20, 2, 20, 'u:shopper-7-"한\{,}', 'shopper-7-"한\{,}', NULL, NULL),
	('by-member', 'p', 'p', 1775802540000, 0, 1, 10, 1, 10, 'u:member', 'member', NULL, NULL),
	('c9f25497d43d477bcccc00924b010d78', 'jug', 'jug', 1775613600000, 0, 1, 2, 1, 2, NULL, NULL, NULL, NULL),
	('unfolded', 'p', 'p', 1775802600000, 0, 1, 10, 1, 10, NULL, NULL, NULL, NULL);
INSERT INTO format_1.pin_changes OVERRIDING SYSTEM VALUE VALUES
	(1, 1775802540000, 'created', 1, '{"place": 1, "endsAt": "2098-12-31T15:00:00.000Z", "period": "WEEKLY", "startsAt": "2026-04-10T06:29:00.000Z", "productId": "jug"}'),
	(2, 1775802540000, 'created', 2, '{"place": 2, "endsAt": "2098-12-31T15:00:00.000Z", "period": "WEEKLY", "startsAt": "2026-04-10T06:29:00.000Z", "productId": "jug"}'),
	(3, 1775802540000, 'removed', 1, '{"place": 1, "endsAt": "2098-12-31T15:00:00.000Z", "period": "WEEKLY", "startsAt": "2026-04-10T06:29:00.000Z", "productId": "jug"}');
INSERT INTO format_1.pins OVERRIDING SYSTEM VALUE VALUES
	(2, '{"place": 2, "endsAt": "2098-12-31T15:00:00.000Z", "period": "WEEKLY", "startsAt": "2026-04-10T06:29:00.000Z", "productId": "jug"}');
INSERT INTO format_1.products VALUES
	('coat', 'Coat', NULL, NULL, NULL, NULL, '{}', false, false, false, 2),
	('pot', 'Pot', NULL, NULL, NULL, NULL, '{}', false, false, false, 4),
	('mug', 'Big mug', NULL, 10, NULL, NULL, '{kitchen/cups}', false, false, false, 8),
	('jug', 'Jug', NULL, NULL, NULL, NULL, '{kitchen}', false, false, false, 8);
INSERT INTO format_1.rejects OVERRIDING SYSTEM VALUE VALUES
	(1, 1775802540000, 'http', 'index 25', 'productId is missing');
INSERT INTO format_1.shop VALUES
	('974668e9406f', 'Asia/Seoul', 0, true, 1775802540000);
INSERT INTO format_1.shoppers VALUES
	('ann', 'F', 1990),
	('bob', 'M', NULL);
INSERT INTO format_1.totals VALUES
	('hour', 1772344800000, 'orders', 0, 4, '["p",1]'),
	('hour', 1772344800000, 'units', 0, 4, '["p",1]'),
	('hour', 1772344800000, 'revenue', 0, 4, '["p",10000]'),
	('hour', 1772344800000, 'logRevenue', 0, 4, '["p",2398]'),
	('day', 1772290800000, 'orders', 0, 4, '["p",1]'),
	('day', 1772290800000, 'units', 0, 4, '["p",1]'),
	('day', 1772290800000, 'revenue', 0, 4, '["p",10000]'),
	('day', 1772290800000, 'logRevenue', 0, 4, '["p",2398]'),
	('hour', 1775091600000, 'views', 9, 1, '["mug",1]'),
	('day', 1775055600000, 'views', 9, 1, '["mug",2]'),
	('hour', 1775098800000, 'views', 9, 1, '["mug",1]'),
	('slot', 1775801100000, 'views', 14, 1, '["mug",1]'),
	('hour', 1775696400000, 'views', 0, 2, '["coat",1]'),
	('day', 1775660400000, 'views', 0, 2, '["coat",1]'),
	('hour', 1775178000000, 'views', 0, 2, '["coat",1]'),
	('hour', 1775178000000, 'views', 0, 3, '[]'),
	('hour', 1775178000000, 'likes', 9, 1, '[]'),
	('day', 1775142000000, 'views', 0, 2, '["coat",1]'),
	('day', 1775142000000, 'views', 0, 3, '[]'),
	('day', 1775142000000, 'likes', 9, 1, '[]'),
	('slot', 1775797200000, 'carts', 9, 0, '["가방",1]'),
	('hour', 1775264400000, 'likes', 0, 2, '["coat",1]'),
	('hour', 1775264400000, 'likes', 0, 4, '["jug",1]'),
	('day', 1775228400000, 'likes', 0, 2, '["coat",1]'),
	('day', 1775228400000, 'likes', 0, 4, '["jug",1]'),
	('hour', 1775350800000, 'orders', 9, 1, '["mug",1]'),
	('hour', 1775350800000, 'units', 9, 1, '["mug",2]'),
	('hour', 1775350800000, 'revenue', 9, 1, '["mug",200000]'),
	('hour', 1775350800000, 'logRevenue', 9, 1, '["mug",5303]'),
	('day', 1775314800000, 'orders', 9, 1, '["mug",2]'),
	('day', 1775314800000, 'units', 9, 1, '["mug",3]'),
	('day', 1775314800000, 'revenue', 9, 1, '["mug",219990]'),
	('day', 1775314800000, 'logRevenue', 9, 1, '["mug",8347]'),
	('hour', 1775354400000, 'orders', 9, 1, '["mug",1]'),
	('hour', 1775354400000, 'units', 9, 1, '["mug",1]'),
	('hour', 1775354400000, 'revenue', 9, 1, '["mug",19990]'),
	('hour', 1775354400000, 'logRevenue', 9, 1, '["mug",3044]'),
	('hour', 1775437200000, 'orders', 0, 2, '["coat",1]'),
	('hour', 1775437200000, 'units', 0, 2, '["coat",1]'),
	('hour', 1775437200000, 'revenue', 0, 2, '["coat",80000]'),
	('hour', 1775437200000, 'logRevenue', 0, 2, '["coat",4394]'),
	('day', 1775401200000, 'orders', 0, 2, '["coat",1]'),
	('day', 1775401200000, 'units', 0, 2, '["coat",1]'),
	('day', 1775401200000, 'revenue', 0, 2, '["coat",80000]'),
	('day', 1775401200000, 'logRevenue', 0, 2, '["coat",4394]'),
	('hour', 1775610000000, 'orders', 0, 0, '["가방",2]'),
	('hour', 1775610000000, 'orders', 0, 4, '["jug",2]'),
	('hour', 1775610000000, 'units', 0, 0, '["가방",2]'),
	('hour', 1775610000000, 'units', 0, 4, '["jug",7]'),
	('hour', 1775610000000, 'revenue', 0, 0, '["가방",14000]'),
	('hour', 1775610000000, 'revenue', 0, 4, '["jug",49000]'),
	('hour', 1775610000000, 'logRevenue', 0, 0, '["가방",4158]'),
	('hour', 1775610000000, 'logRevenue', 0, 4, '["jug",5438]'),
	('day', 1775574000000, 'orders', 0, 0, '["가방",2]'),
	('day', 1775574000000, 'orders', 0, 4, '["jug",3]'),
	('day', 1775574000000, 'units', 0, 0, '["가방",2]'),
	('day', 1775574000000, 'units', 0, 4, '["jug",8]'),
	('day', 1775574000000, 'revenue', 0, 0, '["가방",14000]'),
	('day', 1775574000000, 'revenue', 0, 4, '["jug",51000]'),
	('day', 1775574000000, 'logRevenue', 0, 0, '["가방",4158]'),
	('day', 1775574000000, 'logRevenue', 0, 4, '["jug",6537]'),
	('hour', 1775613600000, 'orders', 0, 4, '["jug",1]'),
	('hour', 1775613600000, 'units', 0, 4, '["jug",1]'),
	('hour', 1775613600000, 'revenue', 0, 4, '["jug",2000]'),
	('hour', 1775613600000, 'logRevenue', 0, 4, '["jug",1099]'),
	('hour', 1775001600000, 'likes', 0, 4, '["pot",2]'),
	('day', 1774969200000, 'likes', 0, 4, '["pot",2]'),
	('hour', 1775001600000, 'views', 0, 2, '["coat",1]'),
	('hour', 1775001600000, 'views', 0, 3, '[]'),
	('hour', 1775001600000, 'views', 0, 4, '["pot",2]'),
	('day', 1774969200000, 'views', 0, 0, '[]'),
	('day', 1774969200000, 'views', 0, 2, '["coat",1]'),
	('day', 1774969200000, 'views', 0, 3, '[]'),
	('day', 1774969200000, 'views', 0, 4, '["pot",2]'),
	('hour', 1775001600000, 'carts', 0, 4, '["pot",1]'),
	('day', 1774969200000, 'carts', 0, 4, '["pot",1]'),
	('hour', 1775001600000, 'orders', 0, 4, '["pot",1]'),
	('hour', 1775001600000, 'units', 0, 4, '["pot",2]'),
	('hour', 1775001600000, 'revenue', 0, 4, '["pot",40000]'),
	('hour', 1775001600000, 'logRevenue', 0, 4, '["pot",3714]'),
	('day', 1774969200000, 'orders', 0, 4, '["pot",1]'),
	('day', 1774969200000, 'units', 0, 4, '["pot",2]'),
	('day', 1774969200000, 'revenue', 0, 4, '["pot",40000]'),
	('day', 1774969200000, 'logRevenue', 0, 4, '["pot",3714]'),
	('hour', 1774969200000, 'views', 0, 0, '[]'),
	('slot', 1775802300000, 'views', 0, 1, '["mug",1]'),
	('slot', 1775802300000, 'carts', 0, 1, '["mug",1]'),
	('slot', 1775802300000, 'orders', 0, 4, '["p",2]'),
	('slot', 1775802300000, 'units', 0, 4, '["p",3]'),
	('slot', 1775802300000, 'revenue', 0, 4, '["p",30000]'),
	('slot', 1775802300000, 'logRevenue', 0, 4, '["p",5443]');
INSERT INTO format_1.totals_head VALUES
	(16);
INSERT INTO format_1.variants VALUES
	('coat-s', 'coat'),
	('coat-m', 'coat'),
	('late-size', 'coat');
INSERT INTO format_1.view_marks VALUES
	('c782ae85-4b6a-d0e5-737a-27ddff6e1ebc', 29596709, NULL),
	('c782ae85-4b6a-d0df-7cd5-732f6156f536', 29596709, NULL),
	('005b2dde-c949-d028-eb16-b5ccb68fc8cf', 29596709, NULL),
	('c782ae85-4b6a-d0f8-e176-94754305ed72', 29596709, NULL),
	('cd78af99-6a8b-045d-2eb5-e2e3c172d271', 29596709, 1),
	('3e6e2d9c-60ee-8428-eb16-b5ccb68fc8cf', 29596709, NULL),
	('f7876519-562a-2ac3-bcd1-f6f76fefca83', 29596709, NULL);
INSERT INTO format_1.votes VALUES
	('u:ann', 'mug', 0, 1775178000000, 9, true),
	('u:bob', 'jug', 0, 1775264400000, 0, false),
	('u:cat', 'pot', 1, 1775002800000, 0, true),
	('u:ann', 'mug', 1, 1775262000000, 9, false);
SELECT pg_catalog.setval('format_1.experiments_experiment_id_seq', 2, true);
SELECT pg_catalog.setval('format_1.imports_import_id_seq', 4, true);
SELECT pg_catalog.setval('format_1.pin_changes_change_id_seq', 3, true);
SELECT pg_catalog.setval('format_1.pins_pin_id_seq', 2, true);
SELECT pg_catalog.setval('format_1.rejects_reject_id_seq', 1, true);
ALTER TABLE ONLY format_1.categories
    ADD CONSTRAINT categories_pkey PRIMARY KEY (path);
ALTER TABLE ONLY format_1.counted_products
    ADD CONSTRAINT counted_products_pkey PRIMARY KEY (product_id);
ALTER TABLE ONLY format_1.experiments
    ADD CONSTRAINT experiments_pkey PRIMARY KEY (experiment_id);
ALTER TABLE ONLY format_1.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (import_id);
ALTER TABLE ONLY format_1.log
    ADD CONSTRAINT log_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY format_1.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY format_1.order_lines
    ADD CONSTRAINT order_lines_pkey PRIMARY KEY (order_id, sku);
ALTER TABLE ONLY format_1.pin_changes
    ADD CONSTRAINT pin_changes_pkey PRIMARY KEY (change_id);
ALTER TABLE ONLY format_1.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (pin_id);
ALTER TABLE ONLY format_1.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (product_id);
ALTER TABLE ONLY format_1.rejects
    ADD CONSTRAINT rejects_pkey PRIMARY KEY (reject_id);
ALTER TABLE ONLY format_1.shoppers
    ADD CONSTRAINT shoppers_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY format_1.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (grain, start_ms, signal, cell, block);
ALTER TABLE ONLY format_1.variants
    ADD CONSTRAINT variants_pkey PRIMARY KEY (variant_id);
ALTER TABLE ONLY format_1.votes
    ADD CONSTRAINT votes_pkey PRIMARY KEY (shopper, product_id, import_id);
CREATE INDEX cancels_import_id_idx ON format_1.cancels USING btree (import_id) WHERE (import_id IS NOT NULL);
CREATE INDEX cancels_order_id_idx ON format_1.cancels USING btree (order_id);
CREATE INDEX cancels_sku_idx ON format_1.cancels USING btree (sku);
CREATE INDEX event_ids_import_id_idx ON format_1.event_ids USING btree (import_id) WHERE (import_id IS NOT NULL);
CREATE INDEX event_ids_key_idx ON format_1.event_ids USING hash (key);
CREATE INDEX experiment_activity_import_id_idx ON format_1.experiment_activity USING btree (import_id) WHERE (import_id IS NOT NULL);
CREATE INDEX experiment_exposures_experiment_id_idx ON format_1.experiment_exposures USING btree (experiment_id);
CREATE INDEX experiments_ranking_experiment_id_idx ON format_1.experiments USING btree (ranking, experiment_id);
CREATE UNIQUE INDEX experiments_ranking_idx ON format_1.experiments USING btree (ranking) WHERE (ended_at_ms IS NULL);
CREATE INDEX imported_changes_import_id_idx ON format_1.imported_changes USING btree (import_id);
CREATE INDEX imported_edits_id_idx ON format_1.imported_edits USING btree (id) WHERE (subject = 'shopper'::text);
CREATE INDEX imported_edits_import_id_subject_idx ON format_1.imported_edits USING btree (import_id, subject);
CREATE INDEX order_lines_import_id_idx ON format_1.order_lines USING btree (import_id) WHERE (import_id IS NOT NULL);
CREATE INDEX order_lines_product_id_shopper_occurred_at_ms_idx ON format_1.order_lines USING btree (product_id, shopper, occurred_at_ms);
CREATE INDEX order_lines_session_id_idx ON format_1.order_lines USING btree (session_id) WHERE (session_id IS NOT NULL);
CREATE INDEX order_lines_user_id_idx ON format_1.order_lines USING btree (user_id) WHERE (user_id IS NOT NULL);
CREATE INDEX products_seq_product_id_idx ON format_1.products USING btree (seq, product_id);
CREATE UNIQUE INDEX shop_has_one_row ON format_1.shop USING btree ((true));
CREATE INDEX variants_product_id_idx ON format_1.variants USING btree (product_id);
CREATE INDEX view_marks_import_id_idx ON format_1.view_marks USING btree (import_id) WHERE (import_id IS NOT NULL);
CREATE INDEX view_marks_key_idx ON format_1.view_marks USING hash (key);
CREATE INDEX votes_import_id_idx ON format_1.votes USING btree (import_id) WHERE (import_id <> 0);
CREATE INDEX votes_product_id_idx ON format_1.votes USING btree (product_id);
ALTER TABLE ONLY format_1.experiment_exposures
    ADD CONSTRAINT experiment_exposures_experiment_id_fkey FOREIGN KEY (experiment_id) REFERENCES format_1.experiments(experiment_id);
