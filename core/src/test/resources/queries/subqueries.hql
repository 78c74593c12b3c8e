# Subqueries and set operations.
from Post p where exists (from Remark r where r.post = p and r.stars > 2)
from Post p where not exists (select r from p.remarks r where r.stars is null)
from Author a where exists (select 1 from Post p where p.note = a.name)
from Author a where exists (select 1 from a.posts p join p.tags t where t.name = 'news')
from Post p where exists (select 1 from Remark r where r.author.name = p.author.name)
from Post p where p.views > (select avg(q.views) from Post q)
from Post p where p.views = (select max(q.views) from Post q where q.author = p.author)
from Post p where p.author in (select a from Author a where a.age > 25)
from Post p where p.author not in (select a.mentor from Author a)
from Post p where p.author not in (select a.mentor from Author a where a.mentor is not null)
from Post p where p.id in (select r.post.id from Remark r where r.stars = 4)
from Post p where p in (select r.post from Remark r group by r.post having count(r) > 2)
from Post p where p.title in (select a.name from Author a)
from Post p where p.title not in (select a.name from Author a where a.id < 0)
from Post p where :word in (select l from p.lines l)
from Post p where (p.views, p.title) in (select q.views, q.note from Post q)
from Post p where p.views > all (select r.stars from p.remarks r)
from Post p where p.views >= any (select r.stars from p.remarks r)
from Post p where p.views <> all (select r.stars from Remark r where r.stars > 1)
from Post p where not (p.views < some (select r.stars from p.remarks r))
from Post p where p.id in (select q.id from Post q order by q.views desc, q.id limit 3)
from Author a where (select count(p) from a.posts p) between 1 and 3
from Author a where exists (from Post p where p.author = a and exists (from Remark r where r.post = p and r.author = a))
select a.id, (select count(*) from Post p where p.author = a), (select max(p.published) from a.posts p) from Author a
select a.id, (select p.title from a.posts p order by p.id desc limit 1) from Author a
select a.id, (select p.status from Post p where p.id = a.id) from Author a
select a.id from Author a order by (select sum(p.views) from a.posts p) desc, a.id
select x.n, x.c from (select p.title as n, count(*) as c from Post p group by p.title) x where x.c > 2
select x.a.name, x.c from (select p.author as a, count(*) as c from Post p group by p.author) x
select count(*) from (select distinct p.title as t from Post p)
select a.id, x.v from Author a left join (select p.author.id as i, max(p.views) as v from Post p group by p.author.id) x on x.i = a.id
with busy as (select p.author.id as i, count(*) as c from Post p group by p.author.id) select b.i, b.c from busy b where b.c > 3
select p.title from Post p union select a.name from Author a
select p.title from Post p union all select a.name from Author a
select p.title from Post p intersect select a.name from Author a
select p.title from Post p except select a.name from Author a
select p.title from Post p except select a.name from Author a where a.id < 4 except select 'ant' from Tag t
select p from Post p where p.views > 7 union select p from Post p where p.pinned
select p.id, p.title from Post p where p.id < 4 union select a.id, a.name from Author a where a.id < 4
(select p.title as t from Post p union select a.name as t from Author a) order by t desc limit 4
(select p.id from Post p order by p.id desc limit 2) union all (select a.id from Author a order by a.id limit 2)
from Post p where p.id in (select a.id from Author a where a.age = 20 union select r.id from Remark r where r.stars = 0)
from Post p where not exists (select 1 from Tag t where t.name = p.author.name)
from Author a where a.address in (select b.address from Author b where b.id < 3)
from Author a where a = (select p.author from Post p where p.id = 5)
from Post p where (select count(*) from Remark r where r.post = p group by r.post) is null
select p.status, (select count(*) from Post q where q.status = p.status) from Post p group by p.status
select a.id, (select sum(p.views + a.age) from a.posts p) from Author a
select x.s, count(*) from (select p.status as s from Post p union all select p.status as s from Post p where p.pinned) x group by x.s
select x.d.city from (select a.address as d from Author a) x
select p.id, p.title from Post p where p.id < 4 union all select a.id, a.name from Author a where a.id < 4 order by 1, 2
select p.id from Post p where not exists (select 1 from Tag t where t.name = p.author.name)
select p.id, (select count(t) from Tag t where t.name = 'jpa' or t.name = p.author.name) from Post p
select p.id from Post p where p.id < 20 or exists (select 1 from Tag t where t.name = p.author.name)
