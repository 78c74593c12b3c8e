# Native queries that give Hibernate's results. One that ends in ORDER BY orders its results fully.
select * from Post
select * from Author
select * from Animal
select id, label, cost, axles, serial, built, bought, opens, insured, code, locale, engine_id from Vehicle
select title from Post where id = 3
select title from Post where id = :id
select id from Post where id in (:ids)
select id from Post where id in (:many) order by id desc
select id from Post where id = '3'
select id from Post where id = 3.0
select id from Post where id = 3.5
select id from Post where id > 3.5 and id <= 7 order by id
select id from Post where id = null
select id from Post where id between -5 and 2
select id from Post where id < -9223372036854775808 or id = -9223372036854775808
select id from Post where title = :word
select id from Post where title like :prefix
select id from Post where title like 'be\_'
select id from Post where title is null
select id from Post where title is not distinct from :nothing
select id from Post where title in ('ant', null, '')
select id from Post where title > 'b' and views < 5
select id from Post where views > :half
select id from Post where views = 0 or views = 3
select id from Post where rating = 0.0
select id from Post where rating >= 0.1
select id from Post where weight = cast(1.1 as real)
select id from Post where weight > 1.1e0
select id from Post where price = 12.5
select id from Post where price < :money
select id from Post where pinned
select id from Post where not pinned and grade = 'A'
select id from Post where token = :uuid
select id from Post where token = '00000000-0000-0000-0000-000000000002'
select id from Post where status = 'LIVE' and former = 1
select id from Post where published > :day
select id from Post where published = date '2023-12-29'
select id from Post where published >= timestamp '2023-12-29 10:00:00'
select id from Post where edited < :moment
select id from Post where edited > '2024-01-20'
select id from Post where created <= :instant
select id from Post where stamp > :timestamp
select id from Post where slot > time '12:00:00'
select id from Post where reading > 3600000000000
select id from Post where note = 'ant'
select id from Post where width = 0
select id from Post where width is null
select id from Post where author_id = 3 order by created desc
select id from Post where author_id is null
select id from Post where author_id > 7
select id from Author where active = 'Y' and city = 'Oslo'
select id from Remark where post_id = 3 order by id desc
select id from Remark where post_id in (3, 8, 999) order by id
select id from Remark where id in (4, 5, 999) order by id desc
select id from Remark where id > 50 order by id
select id, post_id from Remark order by post_id desc, id
select id from Animal where dtype = 'Dog'
select id from Animal where dtype in ('Animal', 'Cat', 'Fish')
select id from Animal where breed is null
select id from Animal where breed = 'pug'
select id from Animal order by lives, id
select copies from Edition where code = 'b' and printing = 10
select copies from Edition where (code, printing) in (('b', 10), ('a', 9))
select code, printing from Edition where printing > 9 order by code desc, printing desc
select score from Review where edition_code = 'b' and edition_printing = 10
select score from Review where edition_code = 'a'
select score from Review where id > :uuid order by id
select guest from Seat where hall = 'a' order by place
select * from Book where shelf = 3 order by books_order
select * from Post_lines where post_id = 3 order by lines_order
select * from Post_lines where lines = 'ant'
select * from Post_lines where lines > 'b' and lines < 'd'
select * from Post_places where zip is null
select * from Post_Tag where tags_name = 'jpa'
select * from Author_scores where scores_key = 'go' and scores > 1
select * from Engine_Part where engine_id = 12
select * from Shift where driver_id = 2
select * from Fee where due > date '2024-02-01' order by due
select v.id, t.tons, n.seats from Vehicle v left join Truck t on t.id = v.id left join Van n on n.id = v.id
select due, null from Fee union all select due, road from Toll
select id from Post order by id desc limit 5
select id from Post order by title, id desc limit 7 offset 3
select id from Post order by title desc nulls first, id
select id from Post order by rating nulls last, id fetch first 30 rows only
select id, views v from Post order by v desc, 1
select id from Post order by width, height, id
select id from Post order by lower(title), id
select views from Post order by views fetch first 3 rows with ties
select a.id, b.id from Post a join Post b on b.views = a.id order by a.title, a.id, b.id
select a.id, b.id from Author a left join Author b on b.id = a.mentor_id and b.age > 20 order by b.id, a.id
select a.id, p.id, r.id from Author a left join (Post p join Remark r on r.post_id = p.id) on p.author_id = a.id where a.id < 4
select a.id, p.id from Post p right join Author a on p.author_id = a.id and p.views > 5
select a.id from Author a where exists (select 1 from Post p where p.author_id = a.id and p.pinned)
select a.id from Author a where a.id in (select author_id from Post where views > 7)
select a.id from Author a where a.id not in (select mentor_id from Author where mentor_id is not null)
select id, (select title from Post q where q.views = p.views order by q.id desc limit 1) from Post p order by id
select id from Post where views = (select max(views) from Post)
select t.* from (select id, views from Post order by views desc, id limit 5) t join Post p on p.id = t.id order by p.id
select id from Post where id = any(array[3, 5])
select count(*), min(id), max(id) from Post
select count(*) from Truck
select count(*) from Post_lines
select min(name), max(name) from Tag
select author_id, count(*), sum(price), avg(views), max(created) from Post group by author_id having count(*) > 1
select distinct title from Post order by title
select id, rank() over (partition by author_id order by views), sum(views) over (order by id) from Post order by id
with recursive chain(id, depth) as (select id, 0 from Author where mentor_id is null union all select a.id, c.depth + 1 from Author a join chain c on a.mentor_id = c.id) select * from chain
select listagg(lines, ',') within group (order by lines_order) from Post_lines group by post_id
select price / 3, price * 2, views / 2, rating + 1 from Post where id < 9
select title from Post where id = 3 for update
select id from Post where id = any(:array)
select count(*) from Post where author_id = 3 and pinned = true
select count(*) from Post where author_id = 3 and id > 4
select count(*) from Post where author_id = 3 and author_id <> 3
select count(*) from Post where author_id = 3 and views > 2
select count(*) from Remark where post_id = 3
select count(*) from Animal where dtype = 'Puppy'
select a.id, (select count(*) from Post p where p.author_id = a.id) from Author a
