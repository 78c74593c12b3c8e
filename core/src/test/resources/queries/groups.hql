# Aggregates, GROUP BY and HAVING.
select count(*), count(p), count(p.id), count(distinct p) from Post p
select count(p) from Post p where p.views > 3
select count(p) from Post p where p.title like '%t'
select count(r) from Remark r where r.post = :post
select count(*) from Post p where p.title = :nothing
select count(p.title), count(distinct p.title), count(p.author), count(distinct p.author) from Post p
select sum(p.views), sum(p.bytes), sum(p.rating), sum(p.weight), sum(p.price), sum(distinct p.views) from Post p
select avg(p.views), avg(p.bytes), avg(p.rating), avg(p.price), avg(distinct p.views) from Post p
select min(p.views), max(p.rating), min(p.price), max(p.title), min(p.published), max(p.created), max(p.stamp), max(p.weight), min(p.former) from Post p
select max(p.id), min(p.id) from Post p
select max(p.views) from Post p
select min(p.title) from Post p
select min(p.published) from Post p where p.pinned
select count(p), sum(p.views), avg(p.views), min(p.title) from Post p where p.id < 0
select p.status, count(p) from Post p where p.id < 0 group by p.status
select p.status, count(p), sum(p.views) from Post p group by p.status
select p.status, p.pinned, max(p.views) from Post p group by p.status, p.pinned having count(*) > 2 and max(p.views) > :three
select p.title, count(*) c from Post p group by p.title order by c desc, p.title limit 3
select year(p.published), month(p.published), count(*) from Post p group by year(p.published), month(p.published)
select upper(p.title) u, count(*) from Post p group by u order by u
select p.title, count(*) from Post p group by 1 order by 2, 1
select p.author, count(p) from Post p group by p.author
select p.author.id, count(p) from Post p group by p.author.id
select p.author.name, count(p) from Post p group by p.author.name
select a, count(p) from Author a left join a.posts p group by a order by count(p) desc, a.id
select a.name, count(p) from Author a left join a.posts p group by a.id, a.name having count(p) = 0
select new dev.kindred.queries.Press$Byline(a, count(p)) from Author a join a.posts p group by a
select a.address, count(*) from Author a group by a.address
select t.name, count(distinct p), avg(r.stars) from Post p join p.tags t left join p.remarks r group by t.name
select sum(p.views) / count(p), sum(p.views) * 1.0 / count(p), max(p.views) - min(p.views), coalesce(sum(p.bytes), 0) from Post p
select sum(case when p.pinned then 1 else 0 end), count(*) filter (where p.views > 3), sum(p.views) filter (where p.pinned) from Post p
select every(p.views > -5), any(p.views > 50), every(p.pinned) from Post p
select var_pop(p.views), var_samp(p.views), stddev_pop(p.rating), stddev_samp(p.rating) from Post p
select p.status, listagg(p.title, ',') within group (order by p.id desc) from Post p group by p.status
select distinct count(*) from Post p group by p.title
select p.status from Post p group by p.status having max(p.views) > (select avg(q.views) from Post q)
select count(s) from Seat s
select count(distinct e) from Edition e where e.copies > 0
select count(distinct a.address), count(a.address) from Author a where a.address is not null
select size(p.remarks), count(*) from Post p group by p.id
select case when p.views > 3 then 'many' else 'few' end k, count(*) from Post p group by k
select p.author.id, count(*) from Post p group by p.author order by p.author.id
select p, count(r) from Post p left join p.remarks r group by p.id having count(r) in (0, :three)
select max(p.status), min(p.grade), max(p.pinned) from Post p
select max(p.author.id), min(p.author.name) from Post p
select coalesce(max(p.id), 0) + 1 from Post p
select max(r.id) from Remark r
select max(d.id) from Dog d
select min(p.picture.width) from Post p
select sum(p.views * p.price), sum(p.rating * p.views), avg(p.weight), round(avg(p.views), 2) from Post p
select p.status, median(p.views), median(p.price) from Post p group by p.status
