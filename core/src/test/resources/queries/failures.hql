# Statements that fail when they run.
select p.views / 0 from Post p
select mod(p.views, 0) from Post p
select cast(p.title as Integer) from Post p
select p.views * 2000000000 from Post p
select (select p.id from Post p) from Tag t
select p.title, count(*) from Post p group by p.status
select p.title, count(*) from Post p
update Post p set p.views = p.bytes where p.bytes > 0
update Post p set p.views = null
delete from Author a where a.id = 3
select p.views + 9876543210 from Post p
