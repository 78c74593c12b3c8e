# Numbers and casts
select quantity / 2, quantity::numeric / 2, quantity::float / 2, round(total / 3, 2), quantity % 4, total::int from purchases order by id
select round(avg(quantity)::numeric, 2), count(*) filter (where status = 'PAID'), bool_or(quantity > 5), sum(total)::text from purchases
select cast(quantity as decimal) / 4, quantity::double precision / 4, '5'::int8, 't'::bool, 1::int4::varchar from purchases where id = 1
select percentile_cont(0.5) within group (order by total), greatest(1, null), random() < 1 from purchases
select id from members where flags & 4 = 4 or (flags & :n) <> 0 order by id
select id from members where active = 't' and active is not false order by id
# Text
select name || '!', concat(name, '!'), coalesce(name, '-'), split_part(email, '@', 2), strpos(email, '@'), position('@' in email) from members order by id
select id from members where name ilike '%' || lower(:word) || '%' or name not ilike concat('%', 'n', '%') order by id
select id from members where email ~ '^[ab]' and email !~* 'ORG$'
select id from members where (cast(:word as text) is null or name like :word || '%')
select initcap('ann lee'), md5(name), btrim(' a '), substring(email from 2 for 2), regexp_replace(email, '[a.]', '', 'g'), regexp_replace(email, 'a', '_'), starts_with(email, 'ann') from members where id = 1
select member_id, string_agg(status, ',' order by status), string_agg(distinct status, '|') from purchases group by 1 order by 1
select E'it\'s', $$x'y$$
# Times
select date_trunc('month', placed), date_trunc('week', placed), placed::date, date(placed), to_char(placed, 'YYYY-MM-DD HH24:MI:SS') from purchases order by id
select extract(dow from placed), extract(isodow from placed), extract(week from placed), extract(doy from placed), date_part('year', placed), extract(epoch from placed) from purchases order by id
select to_char(placed, 'Mon YYYY'), to_char(placed, 'IYYY-IW'), to_char(placed, 'FMDay DD "of" Q') from purchases where id = 1
select placed + interval '1 day', placed - interval '1 hour 30 minutes', placed + '2 days'::interval, placed + quantity * interval '1 minute', placed + interval '1' month, placed + interval '10 min' from purchases where id = 1
select placed + (:n || ' days')::interval, placed - cast(:n || ' hours' as interval) from purchases where id = 1
select count(*) from purchases where placed < now() - interval '30 days' and placed < current_date - 7 and placed < current_timestamp at time zone 'UTC' and placed < clock_timestamp()
select born + 1, extract(year from age(date '2024-06-14', born)) from members order by id
select extract(epoch from (cast(:time as timestamp) - placed)) / 60, extract(day from cast(:time as timestamp) - placed) from purchases order by id
select placed at time zone 'UTC' at time zone 'Asia/Kolkata' from purchases where id = 1
select to_date('31/01/2024', 'DD/MM/YYYY'), '2024-01-31 10:00:00Z'::timestamptz = timestamp with time zone '2024-01-31 11:00:00+01'
# Arrays and JSON
select id from members where id = any(:keys) order by id
select id from members where id = any(array[1, 2]) and name <> all(array['Bob'])
select array_to_string(array_agg(id order by id), '-'), cardinality(array_agg(id)), array_length(array_agg(id), 1) from members
select id from members where name = any(string_to_array('Ann,Cy', ','))
select x from unnest(array[1, 2]) as t(x)
select i from generate_series(1, 3) i
select profile ->> 'city', profile -> 'home' ->> 'zip', (m.profile ->> 'age')::int, profile -> 'tags' ->> 1, profile #>> '{home,zip}' from members m order by id
select id from members where profile @> '{"tags": ["b"]}' and profile::jsonb ->> 'city' = 'Oslo'
select id from members where profile @> cast('{"age": 33}' as jsonb) and jsonb_exists(profile, 'city') and jsonb_array_length(profile -> 'tags') = 2
# Queries
select id from purchases order by id offset 1 limit :n
select id from purchases order by id limit all offset 1
select id from members order by name desc nulls last, id limit :n offset 0
select distinct on (member_id) id from purchases order by member_id, placed desc
select m.id, m.name, count(p.id) from members m left join purchases p on p.member_id = m.id group by m.id order by m.id
select id from members where name is distinct from 'Ann' order by id
with paid as materialized (select * from purchases where status = 'PAID') select count(*) from paid
with recursive n as (select 1 as i union all select i + 1 from n where i < 3) select i from n
select id, lag(total) over w, sum(total) over w from purchases window w as (order by id) order by id
select count(*) as count, max(id) as value, min(id) as year, 1 as day, 2 as user, 3 as key from purchases
select m.id from members m where id = 1 for update of m skip locked
select id from members where id = 1 for no key update
select "id" from "members" where id = 1;
# Changes
insert into members (email, name) values ('new', :word) returning name, id > 3
update purchases set quantity = quantity + :n where id = 1 returning id, quantity
update purchases p set status = 'X' where p.id in (select id from purchases where status = 'PAID' order by id limit 1 for update skip locked) returning p.id, p.status
delete from purchases where id = 2 returning *
insert into members (email) values (:email) on conflict do nothing
insert into members (email) values (:email), ('other') on conflict (email) do nothing
insert into members (email, flags) values (:email, :n), ('new', 1) on conflict (email) do update set flags = members.flags + excluded.flags, name = :word ;; select flags, name from members where flags <> 2 and flags <> 0 order by id
insert into purchases as p (id, quantity, placed) values (1, 3, :time) on conflict (id) do update set quantity = excluded.quantity where p.quantity < :n
insert into purchases (id, quantity) select id + 2, flags from members on conflict (id) do update set quantity = excluded.quantity ;; select quantity from purchases order by id
insert into purchases (id, quantity) values (1, :n) on conflict (id) do update set quantity = purchases.quantity + 1 returning id, quantity
update purchases p set status = m.name from members m where m.id = p.member_id and m.active ;; select status from purchases order by id
update purchases set (status, quantity) = ('X', 1) where id = 1
delete from purchases p using members m where m.id = p.member_id and m.email = :email ;; select id from purchases
truncate purchases ;; select count(*) from purchases
update members set profile = cast('{"a": 1}' as jsonb) where id = 3 ;; select profile ->> 'a' from members where id = 3
insert into members (email, profile, active) values (:email, '{"a": 2}'::jsonb, 'f') on conflict (email) do update set profile = excluded.profile, active = excluded.active returning profile ->> 'a', active
select (placed at time zone 'utc') at time zone 'America/Los_Angeles', timestamptz '2024-01-31 23:00:00Z' + interval '1 hour' > now() from purchases where id = 1
select date(cast('2024-01-31 23:00:00Z' as timestamptz) at time zone 'Asia/Tokyo')
select placed + cast(:n || ' months' as interval), placed + cast(concat(:n, ' hours') as interval) from purchases where id = 1
select quantity::numeric / :n, :n / total, avg(total) over () / 2, cast(:n as numeric) / 4 from purchases order by id
select id from purchases where (member_id, status) in ((1, 'NEW'), (2, 'PAID')) order by id
