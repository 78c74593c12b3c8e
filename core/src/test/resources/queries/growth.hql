# Shapes whose answers need work in proportion to the data. GrowthTest has the model.

# Scans, sorts, groups and sets
select e.id from Emp e where e.name like '%7%'
select e.id from Emp e order by lower(e.name) desc
select e.id from Emp e order by e.pay limit 10 offset 200
select e.desk, count(*), sum(e.pay) from Emp e group by e.desk
select e.dept, e.desk, min(e.name) from Emp e group by e.dept, e.desk having count(*) > 1
select e.dept, count(distinct e.desk), sum(distinct e.pay), listagg(e.name, ',') within group (order by e.pay) from Emp e group by e.dept
select count(distinct t.id), count(distinct t.emp.id) from Task t
select distinct e.desk from Emp e order by e.desk
select e.desk from Emp e union select t.id from Task t
select e.desk from Emp e intersect select t.id from Task t
select e.id from Emp e except select t.emp.id from Task t

# Joins
select e.dept, sum(t.hours) from Task t join t.emp e group by e.dept
select m.name, sum(t.hours) from Task t join t.emp e join e.team m group by m.name
select e.id, count(t.id) from Emp e left join e.tasks t on t.hours > 20 group by e.id
select m.id, count(e.id) from Team m left join m.staff e group by m.id
select e.id, x.id from Emp e join Emp x on x.desk = e.desk and x.pay > e.pay
select e.id, x.id from Emp e left join Emp x on x.desk = e.id
select count(*) from Emp e join Emp x on lower(x.name) = lower(e.name)
select c.id, sum(e.pay) from Club c join c.members e group by c.id
select e.id, c.id from Emp e left join e.clubs c
select e.id, c.id from Emp e, Club c where e member of c.members
select m.id, e.id from Team m, Emp e join e.skills s where s = m.name
select e.id, d.n from Emp e join (select x.desk as desk, count(*) as n from Emp x group by x.desk) d on d.desk = e.desk

# Subqueries
select e.id from Emp e where e.pay = (select max(x.pay) from Emp x where x.dept = e.dept)
select e.id from Emp e where e.pay = (select max(x.pay) from Emp x where x.desk = e.desk)
select e.id from Emp e where e.pay >= all (select x.pay from Emp x where x.dept = e.dept)
select e.id, (select x.id from Emp x where x.desk = e.desk order by x.pay desc limit 1) from Emp e
select e.id, (select t.id from Task t where t.emp = e order by t.id desc limit 1) from Emp e
select e.id from Emp e where exists (select 1 from Emp x where x.desk = e.desk and x.id <> e.id)
select e.id from Emp e where not exists (select 1 from Task t where t.emp = e and t.hours > 30)
select e.id from Emp e where exists (select 1 from Club c join c.members m where m = e)
select e.id from Emp e where exists (select 1 from Club c join c.members m where m.id = e.id and c.id > 1)
select e.id from Emp e where exists (select 1 from Club c where e member of c.members)
select m.id from Team m where exists (select 1 from m.staff e where exists (select 1 from e.tasks t where t.hours = 3))
select e.id from Emp e where e.desk in (select t.id from Task t)
select e.id from Emp e where e.id in (select x.desk from Emp x)
select t.id from Task t where t.emp in (select e from Emp e where e.dept < 5)
select e.id from Emp e where e.id not in (select x.desk from Emp x where x.desk is not null)
select e.id from Emp e where e.desk not in (select x.id from Emp x where x.dept = 3)
select e.id from Emp e where (e.dept, e.desk) in (select x.dept, x.id from Emp x)

# Collections
select e.id, size(e.tasks), size(e.clubs), size(e.skills) from Emp e
select m.id, size(m.staff) from Team m
select e.id from Emp e where e.tasks is empty or e.clubs is empty
select c.id from Club c where c.members is not empty
select t.id from Task t where size(t.emp.tasks) > 5
