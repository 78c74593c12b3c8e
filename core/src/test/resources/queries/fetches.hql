# Fetch joins. Results are compared along with what has been loaded.
from Profile f join fetch f.author
from Dog d left join fetch d.walker where d.id = 5
from Post p left join fetch p.remarks where p.id = 3
from Post p join fetch p.tags where p.id < 10
select distinct p from Post p left join fetch p.tags order by p.id desc
from Post p left join fetch p.tags left join fetch p.lines where p.id < 6
from Post p left join fetch p.tags order by p.id limit 4 offset 2
from Post p join fetch p.tags order by p.id limit 4
from Tag t join fetch t.posts p where p.views > 7
from Tag t left join fetch t.posts p left join fetch p.lines where t.name = 'jpa'
from Author a left join fetch a.nicknames left join fetch a.scores where a.id = 1
from Shelf s left join fetch s.books
from Shelf s join fetch s.byTitle
select p, p.title from Post p left join fetch p.tags where p.id < 5
from Dog d left join fetch d.walker order by d.walker.name, d.id
from Dog d left join fetch d.walker where d.walker.name is null
select p, p.title from Post p left join fetch p.tags order by p.id limit 3
select p, t from Post p join fetch p.tags t order by p.id, t.name limit 3
select new list(p) from Post p left join fetch p.tags order by p.id
from Post p join fetch p.lines l where l = 'ant'
from Post p join fetch p.places l where l.city = 'Oslo'
from Author a join fetch a.scores s where key(s) = 'ant'
from Author a left join fetch a.nicknames n where n is null or n like 'a%'
from Shelf s join fetch s.books b where b.title = 'Ant'
from Shelf s join fetch s.byTitle b where b.title = 'Ant'
from Shelf s join fetch s.byLabel b where key(b) = 'Ant'
from Tag t join fetch t.posts p join fetch p.lines l where l = 'ant'
from Depot d left join fetch d.drivers r left join fetch r.shifts s where s.turn = 10
select p from Tag t join t.posts p left join fetch p.lines where t.name = 'jpa'
select p from Author a join a.posts p left join fetch p.lines where p.id < 4
select r from Post p join p.remarks r left join fetch r.author where p.id < 4
