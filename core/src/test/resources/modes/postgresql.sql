# Numbers and casts
select quantity / 2, quantity::numeric / 2, quantity::float / 2, round(total / 3, 2), quantity % 4, total::int from purchases order by id => 3, 3.5, 3.5, 3.5, 3, 11; 1, 1, 1, 1, 2, 3; 0, 0, 0, 6.75, 0, 20
select round(avg(quantity)::numeric, 2), count(*) filter (where status = 'PAID'), bool_or(quantity > 5), sum(total)::text from purchases => 3, 2, 1, 33.75
select cast(quantity as decimal) / 4, quantity::double precision / 4, '5'::int8, 't'::bool, 1::int4::varchar from purchases where id = 1 => 1.75, 1.75, 5, 1, 1
select percentile_cont(0.5) within group (order by total), greatest(1, null), random() < 1 from purchases => 10.5, 1, 1
select id from members where flags & 4 = 4 or (flags & :n) <> 0 order by id => 1; 2
select id from members where active = 't' and active is not false order by id => 1; 3
# Text
select name || '!', concat(name, '!'), coalesce(name, '-'), split_part(email, '@', 2), strpos(email, '@'), position('@' in email) from members order by id => Ann!, Ann!, Ann, a.org, 4, 4; Bob!, Bob!, Bob, b.com, 4, 4; null, !, -, b.com, 3, 3
select id from members where name ilike '%' || lower(:word) || '%' or name not ilike concat('%', 'n', '%') order by id => 1; 2
select id from members where email ~ '^[ab]' and email !~* 'ORG$' => 2
select id from members where (cast(:word as text) is null or name like :word || '%') => 1
select initcap('ann lee'), md5(name), btrim(' a '), substring(email from 2 for 2), regexp_replace(email, '[a.]', '', 'g'), regexp_replace(email, 'a', '_'), starts_with(email, 'ann') from members where id = 1 => Ann Lee, 82e335f7ac0e0e412b2ae15abe662110, a, nn, nn@org, _nn@a.org, 1
select member_id, string_agg(status, ',' order by status), string_agg(distinct status, '|') from purchases group by 1 order by 1 => 1, NEW,PAID, NEW|PAID; 2, PAID, PAID
select E'it\'s', $$x'y$$ => it's, x'y
# Times
select date_trunc('month', placed), date_trunc('week', placed), placed::date, date(placed), to_char(placed, 'YYYY-MM-DD HH24:MI:SS') from purchases order by id => 2024-01-01T00:00, 2024-01-29T00:00, 2024-01-31, 2024-01-31, 2024-01-31 09:05:00; 2024-02-01T00:00, 2024-01-29T00:00, 2024-02-04, 2024-02-04, 2024-02-04 23:30:10; 2023-12-01T00:00, 2023-12-25T00:00, 2023-12-31, 2023-12-31, 2023-12-31 00:00:00
select extract(dow from placed), extract(isodow from placed), extract(week from placed), extract(doy from placed), date_part('year', placed), extract(epoch from placed) from purchases order by id => 3, 3, 5, 31, 2024, 1706691900; 0, 7, 5, 35, 2024, 1707089410; 0, 7, 52, 365, 2023, 1703980800
select to_char(placed, 'Mon YYYY'), to_char(placed, 'IYYY-IW'), to_char(placed, 'FMDay DD "of" Q') from purchases where id = 1 => Jan 2024, 2024-05, Wednesday 31 of 1
select placed + interval '1 day', placed - interval '1 hour 30 minutes', placed + '2 days'::interval, placed + quantity * interval '1 minute', placed + interval '1' month, placed + interval '10 min' from purchases where id = 1 => 2024-02-01T09:05, 2024-01-31T07:35, 2024-02-02T09:05, 2024-01-31T09:12, 2024-02-29T09:05, 2024-01-31T09:15
select placed + (:n || ' days')::interval, placed - cast(:n || ' hours' as interval) from purchases where id = 1 => 2024-02-02T09:05, 2024-01-31T07:05
select count(*) from purchases where placed < now() - interval '30 days' and placed < current_date - 7 and placed < current_timestamp at time zone 'UTC' and placed < clock_timestamp() => 3
select born + 1, extract(year from age(date '2024-06-14', born)) from members order by id => 1990-06-16, 33; 2001-01-01, 23; null, null
select extract(epoch from (cast(:time as timestamp) - placed)) / 60, extract(day from cast(:time as timestamp) - placed) from purchases order by id => 895, 0; -5730.1667, -3; 46080, 32
select placed at time zone 'UTC' at time zone 'Asia/Kolkata' from purchases where id = 1 => 2024-01-31T14:35
select to_date('31/01/2024', 'DD/MM/YYYY'), '2024-01-31 10:00:00Z'::timestamptz = timestamp with time zone '2024-01-31 11:00:00+01' => 2024-01-31, 1
# Arrays and JSON
select id from members where id = any(:keys) order by id => 1; 3
select id from members where id = any(array[1, 2]) and name <> all(array['Bob']) => 1
select array_to_string(array_agg(id order by id), '-'), cardinality(array_agg(id)), array_length(array_agg(id), 1) from members => 1-2-3, 3, 3
select id from members where name = any(string_to_array('Ann,Cy', ',')) => 1
select x from unnest(array[1, 2]) as t(x) => 1; 2
select i from generate_series(1, 3) i => 1; 2; 3
select profile ->> 'city', profile -> 'home' ->> 'zip', (m.profile ->> 'age')::int, profile -> 'tags' ->> 1, profile #>> '{home,zip}' from members m order by id => Oslo, 0150, 33, b, 0150; null, null, null, null, null; null, null, null, null, null
select id from members where profile @> '{"tags": ["b"]}' and profile::jsonb ->> 'city' = 'Oslo' => 1
select id from members where profile @> cast('{"age": 33}' as jsonb) and jsonb_exists(profile, 'city') and jsonb_array_length(profile -> 'tags') = 2 => 1
# Queries
select id from purchases order by id offset 1 limit :n => 2; 3
select id from purchases order by id limit all offset 1 => 2; 3
select id from members order by name desc nulls last, id limit :n offset 0 => 2; 1
select distinct on (member_id) id from purchases order by member_id, placed desc => 2; 3
select m.id, m.name, count(p.id) from members m left join purchases p on p.member_id = m.id group by m.id order by m.id => 1, Ann, 2; 2, Bob, 1; 3, null, 0
select id from members where name is distinct from 'Ann' order by id => 2; 3
with paid as materialized (select * from purchases where status = 'PAID') select count(*) from paid => 2
with recursive n as (select 1 as i union all select i + 1 from n where i < 3) select i from n => 1; 2; 3
select id, lag(total) over w, sum(total) over w from purchases window w as (order by id) order by id => 1, null, 10.5; 2, 10.5, 13.5; 3, 3, 33.75
select count(*) as count, max(id) as value, min(id) as year, 1 as day, 2 as user, 3 as key from purchases => 3, 3, 1, 1, 2, 3
select m.id from members m where id = 1 for update of m skip locked => 1
select id from members where id = 1 for no key update => 1
select "id" from "members" where id = 1; => 1
# Changes
insert into members (email, name) values ('new', :word) returning name, id > 3 => An, 1
update purchases set quantity = quantity + :n where id = 1 returning id, quantity => 1, 9
update purchases p set status = 'X' where p.id in (select id from purchases where status = 'PAID' order by id limit 1 for update skip locked) returning p.id, p.status => 1, X
delete from purchases where id = 2 returning * => 2, 3, 2, 1, 2024-02-04T23:30:10, NEW
insert into members (email) values (:email) on conflict do nothing => 0
insert into members (email) values (:email), ('other') on conflict (email) do nothing => 1
insert into members (email, flags) values (:email, :n), ('new', 1) on conflict (email) do update set flags = members.flags + excluded.flags, name = :word ;; select flags, name from members where flags <> 2 and flags <> 0 order by id => 7, An; 1, null
insert into purchases as p (id, quantity, placed) values (1, 3, :time) on conflict (id) do update set quantity = excluded.quantity where p.quantity < :n => 0
insert into purchases (id, quantity) select id + 2, flags from members on conflict (id) do update set quantity = excluded.quantity ;; select quantity from purchases order by id => 7; 2; 5; 2; 0
insert into purchases (id, quantity) values (1, :n) on conflict (id) do update set quantity = purchases.quantity + 1 returning id, quantity => 1, 8
update purchases p set status = m.name from members m where m.id = p.member_id and m.active ;; select status from purchases order by id => Ann; Ann; PAID
update purchases set (status, quantity) = ('X', 1) where id = 1 => 1
delete from purchases p using members m where m.id = p.member_id and m.email = :email ;; select id from purchases => 3
truncate purchases ;; select count(*) from purchases => 0
# Several of these together
update members set profile = cast('{"a": 1}' as jsonb) where id = 3 ;; select profile ->> 'a' from members where id = 3 => 1
insert into members (email, profile, active) values (:email, '{"a": 2}'::jsonb, 'f') on conflict (email) do update set profile = excluded.profile, active = excluded.active returning profile ->> 'a', active => 2, 0
select (placed at time zone 'utc') at time zone 'America/Los_Angeles', timestamptz '2024-01-31 23:00:00Z' + interval '1 hour' > now() from purchases where id = 1 => 2024-01-31T01:05, 0
select date(cast('2024-01-31 23:00:00Z' as timestamptz) at time zone 'Asia/Tokyo') => 2024-02-01
select placed + cast(:n || ' months' as interval), placed + cast(concat(:n, ' hours') as interval) from purchases where id = 1 => 2024-03-31T09:05, 2024-01-31T11:05
select quantity::numeric / :n, :n / total, avg(total) over () / 2, cast(:n as numeric) / 4 from purchases order by id => 3.5, 0.1905, 5.625, 0.5; 1, 0.6667, 5.625, 0.5; 0, 0.0988, 5.625, 0.5
select id from purchases where (member_id, status) in ((1, 'NEW'), (2, 'PAID')) order by id => 2; 3
select quantity * :share, :share + quantity, quantity / :share, total / :n, quantity / :n from purchases where id = 1 => 17.5, 9.5, 2.8, 5.25, 3
update purchases set total = quantity * :share where id = 1 ;; select total from purchases where id = 1 => 17.5
