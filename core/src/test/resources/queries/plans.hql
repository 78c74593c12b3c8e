# A query, and after the arrow: the most index entries it may read; the most entities; its steps.
from Post p where p.id = :id => 0; 1; load Post by key
from Remark r where r.id in :ids => 0; 3; load Remark by key
from Post p order by p.created desc limit 5 => 6; 5; scan Post
from Post p where p.author = :author order by p.created desc limit 2 => 3; 2; scan Post
from Post p where p.author.id = :id order by p.created desc limit 2 => 3; 2; scan Post
from Post p where p.title like 'antl%' => 8; 8; scan Post
from Post p where (:nothing is null or p.views = :nothing) and p.title = :word => 8; 8; scan Post
from Post p where p.title = :nothing => 0; 0; scan Post
from Remark r where r.post = :post => 3; 3; scan Remark
select count(p) from Post p where p.views > 3 => 25; 0; scan Post; aggregate
select p.id from Post p where p.status = LIVE => 20; 0; scan Post
from Post p where :tag member of p.tags => 20; 20; scan Post
from Post p where :remark member of p.remarks => 0; 2; load Post by key; subquery; load Remark by key
select p from Post p join p.lines l where l = 'ant' => 10; 10; scan Post
select r from Remark r join r.post p where p.id = 3 order by r.id => 3; 4; load Post by key; scan Remark
select p from Post p left join p.author a where a.name = 'ant' => 15; 15; scan Author; join Post by author
select p from Post p join p.tags t where t.name = 'jpa' => 20; 21; load Tag by key; join Post by tags
select p.title, p.author.name from Post p where p.id < 4 => 3; 6; scan Post; load Author by key
select p from Post p left join p.author a order by p.id limit 3 => 3; 3; scan Post
select a.id, p.id from Author a join Post p on p.note = a.name => 52; 52; scan Author; join Post in memory
from Post p order by upper(p.title), p.id limit 3 => 40; 40; scan Post; sort in memory
select p from Post p join p.author a where a.name = 'ant' order by p.created desc limit 2 => 8; 6; scan Post; load Author by key; scan Author
select max(p.views) from Post p => 4; 1; subquery; scan Post; aggregate
select a.id, x.v from Author a left join (select p.author.id as i, max(p.views) as v from Post p group by p.author.id) x on x.i = a.id => 0; 52; scan Author; join subquery in memory; scan Post; group in memory
