select id from Person where name = 'BOB'
select id from Person where name = :one
select id from Person where :one <> name
select id from Person where name in :many
select id from Person where name not in ('ADA', :one)
select id from Person where name in ('ADA', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'ZED') or id = 1
select id from Person where name between 'B' and 'bobby'
select id from Person where name < 'C'
select id from Person where name like 'bo%'
select id from Person where name like '%B'
select id from Person where name not like 'A_A'
select id from Person where name like 'ZOE'
select id from Person where name is null
select id from Person where name is distinct from 'ADA'
select id from Person where name = place.city
select id from Person where email = 'p3@example.COM'
select id from Person where place.city = 'ZOE' and place.floor = 0
select id from Person where (name, place.floor) = ('BOB', 0)
select id from Person where (name, team.id) in (select t.title, t.id from Team t)
select id from Person where 'ADA' member of tags
select p.id from Person p join p.tags t where t like 'Z%'
select id from Person where name in (select title from Team)
select id from Person where name < all (select title from Team where id <> 2)
select id from Person p where exists (select 1 from Team t where t.title = p.name)
select p.id, t.id from Person p join Team t on t.title = p.name
select p.id, t.id from Team t left join Person p on t.title = p.name
select p.id, t.id from Person p join p.tags g join Team t on t.title = g
select a.id, b.id from Person a, Person b where a.place = b.place and a.id < b.id
select id from Person order by name, id
select id from Person order by name desc, id limit 5
select id from Person where team.id = 1 order by name, id
select p.id from Person p order by p.team.title, p.place.city desc, p.id
select id from Person order by place, id
select distinct name from Person
select distinct place.city, place.floor from Person
select count(distinct name), min(name), max(place.city) from Person
select max(place.city) from Person
select name, count(*) from Person group by name
select concat(name, '!'), count(*) from Person where name is not null group by name
select place.city, count(*) from Person group by place
select count(*) from Person group by name having name in ('ADA', 'BOB') and count(*) > 1
select name from Person union select title from Team
select name from Person intersect select title from Team
select name from Person except select title from Team
h2: select d.n from (select name n from Person where name < 'c' union all select title n from Team where id < 3) d order by d.n
h2: select d.i from (select name n, id i from Person) d where d.n = 'ADA'
select id, case name when 'BOB' then 1 else 0 end from Person
select id from Person where coalesce(name, 'bob') = 'BOB'
select id from Person where nullif(name, 'BOB') is null
select id from Person where upper(name) = upper(:one)
select id from Person where lower(name) like 'bob%'
mysql: select id from Person where name = 'EMILE' or name like 'luk%'
mysql: select id from Person where lower(name) = 'BOB'
mysql: select id from Person where concat(name, 'x') = 'ADAX' or substring(name, 1, 2) = 'ZO'
mysql: select id, locate('OB', name) from Person
mysql: select id, least(name, 'B') from Person
mysql: select id from Person where collate(name as utf8mb4_bin) = 'Bob'
SELECT id FROM Person WHERE name = :one OR city IN (:many)
SELECT id FROM Person WHERE name IN (:many)
SELECT id FROM Person WHERE name LIKE 'bo%' AND name < 'BOBB'
SELECT id FROM Person WHERE name LIKE '%O_' AND email LIKE '%EXAMPLE%'
SELECT p.id, t.id AS team FROM Person p JOIN Team t ON t.title = p.name
SELECT id FROM Person WHERE name IN (SELECT title FROM Team)
SELECT Person_id FROM Person_tags WHERE tags = 'ZOE'
SELECT id FROM Person order by name DESC, id LIMIT 9
SELECT name, count(*) FROM Person GROUP BY name
SELECT count(DISTINCT name), min(name) FROM Person
SELECT id, rank() OVER (ORDER BY name) FROM Person
mysql: SELECT id FROM Person WHERE name = 'EMILE' OR name LIKE '%UKA%'
mysql: SELECT id FROM Person WHERE name LIKE 'emil%'
mysql: select id from Person where name = 'BOB  ' or name in ('zoe ') or name like 'ada %'
mysql: SELECT id FROM Person WHERE name = 'BOB  ' OR name IN ('zoe ', 'x') OR name LIKE 'ada %'
mysql: SELECT id FROM Person WHERE lower(name) = 'BOB' OR trim(upper(name)) = 'emile'
mysql: SELECT p.id FROM Person p WHERE CONCAT(p.name, ' (', p.email, ')') LIKE concat('%', :one, ' (p%')
mysql: SELECT id FROM Person WHERE left(name, 2) IN ('BO', 'zo') AND replace(email, '@', '') LIKE '%EXAMPLE%'
mysql: SELECT substring(name, 1, 1), count(*) FROM Person GROUP BY substring(name, 1, 1)
mysql: SELECT id FROM Person WHERE name IS NOT NULL order by concat(name, 'x'), id
