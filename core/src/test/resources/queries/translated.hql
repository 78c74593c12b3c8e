# Queries that the planner leaves to Hibernate's translation to SQL.
select p.id, row_number() over (order by p.views desc, p.id) from Post p order by p.id
select p, sum(p.views) over (partition by p.author) from Post p where p.id in :ids order by p.id
select p, rank() over (order by p.id) from Post p join fetch p.remarks where p.views > :three
select percentile_cont(0.5) within group (order by p.views) from Post p
select soundex(p.title) from Post p
select sql('1 + ?', p.views) from Post p
select a.id, p.id from Post p full join p.author a
select p.views from Post p order by p.views fetch first 3 rows with ties
with chain as (select a.id as i, 0 as depth from Author a where a.mentor is null union all select a.id as i, c.depth + 1 as depth from chain c join Author a on a.mentor.id = c.i) select c.i, c.depth from chain c
from Vehicle v where soundex(v.name) = soundex('n1')
from Fee f where regexp_like(cast(f.due as String), '-0[12]-')
from Animal a where a.name like regexp '^a' and type(a) <> Cat
select new dev.kindred.queries.Press$Summary(soundex(p.title), p.views) from Post p
select e from generate_series(1, 3) e
select v.serviced, v.bought, v.cost, v.built, v.locale, v.code, ntile(2) over (order by v.id) from Vehicle v
