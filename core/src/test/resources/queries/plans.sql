# A native query, and after the arrow the most entities that it may read.
select title from Post where id = 3 => 1
select title from Post where id in (:ids) => 3
select text from Remark where id = 4 => 1
select text from Remark where post_id = 3 => 3
select copies from Edition where code = 'b' and printing = 10 => 1
select copies from Edition where (code, printing) in (('b', 10), ('b', 9)) => 2
select copies from Edition where code = 'b' => 3
select id from Post where token = :uuid => 8
select id from Post where title like 'be%' => 9
select id from Post where id > 37 => 3
select id from Post where author_id = 3 order by created desc limit 1 => 2
select id from Post order by created desc limit 3 => 4
select id from Post order by id limit 2 offset 1 => 4
select id from Animal where dtype = 'Cat' => 3
select lines from Post_lines where post_id = 3 => 1
select post_id from Post_lines where lines = 'dog' => 10
select count(*) from Post => 0
select max(id) from Post => 2
select a.name from Post p join Author a on a.id = p.author_id where p.id = 3 => 2
select r.text from Remark r join Post p on p.id = r.post_id join Author a on a.id = p.author_id where a.id = 3 => 16
select title from Post where id in (select post_id from Remark where id = 4) => 2
select count(*) from Post where author_id = 3 => 0
select id, title from Post where title = :word => 0
