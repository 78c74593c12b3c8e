# Joins along each way of keeping a link.
from Remark r where r.post = :post
from Remark r where r.post = :post order by r.stars desc, r.id
from Remark r where r.post in :posts order by r.id desc
from Remark r where r.post.id = :id order by r.id desc limit 2
from Remark r where r.post.id in :ids
from Remark r where r.post.id > 30 or r.post is null
from Remark r where r.post <> :post
from Post p where p.author = :author
from Post p where p.author in :authors
from Post p where p.author is null
from Post p where p.author.id = :id order by p.created desc limit 2
from Post p where p.author.id < 3 or p.author.id is null
from Post p where fk(p.author) = 3
from Post p where p.author.name = :word
from Post p where p.author.name = 'ant' or p.views > 8
from Post p where p.author.name is null
from Post p order by p.author.name, p.id
from Remark r where r.post.author.mentor.name like 'a%'
from Remark r where r.post.author = r.author
select p.author from Post p
select distinct p.author from Post p
select p.id, p.author from Post p
select p.id, p.author.id, p.author.address.city from Post p
select r.post.author.mentor.id from Remark r
select p.id, a from Post p left join p.author a
select p.id, a.name from Post p left join p.author a on a.age > 25
select p.id, a.name, p.author.age from Post p left join p.author a
select p.id, a.name from Post p left join p.author a where a.age > 25
select p.id, a.name from Post p left join p.author a where a.age > 25 or a.age is null
select p.id from Post p left join p.author a where a is null
select p.id from Post p left join p.author a where a.name not in :none
select p from Post p left join p.author a order by a.name desc, p.id
select a.id, p.id from Post p right join p.author a
select a.id, p.id from Post p right join Author a on p.author = a and p.pinned
select p from Post p join p.remarks r
select p from Post p join p.remarks r order by p.id limit 5
select distinct p from Post p join p.remarks r where r.stars > 2 order by p.id limit 5
select p.id, r.id from Post p left join p.remarks r
select p.id, r.id from Post p left join p.remarks r on r.stars > 2 and p.pinned
select p.id, r.id from Post p left join p.remarks r on r.author.age > 25
select p.id, r.id, a.id from Post p left join p.remarks r left join r.author a
select p.id, r.id, a.id from Post p left join p.remarks r join r.author a
select r from Post p, in (p.remarks) r where p.id = 3
select p from Post p join p.remarks r where r.id = :id
select p.remarks from Post p
select a.id, p.id from Author a join a.posts p
select a.id, p.id from Author a left join a.posts p on p.status = LIVE
select a from Author a join a.posts p where p.title = 'ant'
select p.id, t.name from Post p join p.tags t
select p.id, t.name from Post p left join p.tags t on t.uses > 3
select p from Post p join p.tags t where t.name = 'jpa'
select p from Post p join p.tags t where t.uses = 3
select p from Post p join p.tags t join p.tags u where t.name = 'jpa' and u.name = 'java'
select t.name, p.id from Tag t left join t.posts p
select t from Tag t join t.posts p where p.id = 3
select a.id, n from Author a join a.nicknames n
select a from Author a join a.nicknames n where n = 'ant' or n like 'b%'
select a from Author a join a.nicknames n join a.nicknames m where n > 'b' and m < 'b'
select a.id, n from Author a left join a.nicknames n on n <> 'ant'
select p.id, index(l), l from Post p join p.lines l
select p.id, p.lines[1] from Post p
from Post p where p.lines[0] = 'ant'
select p.id, x, x.city from Post p join p.places x
select p from Post p join p.places x where x.city = 'Oslo' and x.zip = 1
select a.id, key(s), value(s) from Author a join a.scores s
select entry(s) from Author a join a.scores s
select a from Author a join a.scores s where key(s) = 'go' and s > 1
from Author a where a.scores['go'] > 1
select key(a.scores), value(a.scores) from Author a
select a.id, x.city from Author a join a.address x
select a.id, f.bio from Author a join a.profile f
select a.id, f from Author a left join a.profile f
select a.id, a.profile from Author a
select a.id, a.profile.id from Author a
from Author a where a.profile is null
from Author a where a.profile is not null
from Author a where a.profile.bio = 'ant' or a.id = 1
select s.id, index(b), b from Shelf s join s.books b
select s.id, b from Shelf s left join s.books b on index(b) = 1
select s from Shelf s join s.books b where b.id = 29
select key(b), value(b), b.id from Shelf s join s.byTitle b
select key(a), a, value(a).name from Shelf s join s.byLabel a
select entry(a) from Shelf s join s.byLabel a
select a.id, b.id from Author a, Author b where a.age = b.age and a.id < b.id
select a.id, t.name from Author a cross join Tag t
select a.id, p.id from Author a join Post p on p.note = a.name
select a.id, p.id from Author a left join Post p on p.title = a.name and p.views > 3
select a.id, p.id from Author a join Post p on p.views > a.id
select a.id, p.id from Author a join Post p on p.rating = a.id
select a.id, p.id from Author a join Post p on upper(p.title) = upper(a.name)
select a.id, p.id from Author a join Post p on p.id = a.age
select r.id, r.edition from Review r
select r.id, r.edition.id from Review r
select r.id, r.edition.id.code from Review r
from Review r where r.edition.id = :isbn
from Review r where r.edition.copies > 0
from Review r order by r.edition, r.id
from Post p where :tag member of p.tags
from Post p where :tag not member of p.tags
from Tag t where :post member of t.posts
from Post p where :remark member of p.remarks
from Post p where :remark not member of p.remarks
from Author a where :post member of a.posts
from Author a where :word member of a.nicknames and 'bee' not member of a.nicknames
from Author a where a.name member of a.nicknames
from Author a where :nothing not member of a.nicknames
from Author a where 3 member of a.scores
from Post p where :address member of p.places
select p.id, t.name from Post p, Tag t where t member of p.tags
select a.id, p.id from Author a, Post p where p member of a.posts
from Post p where p.remarks is empty
from Post p where p.tags is not empty and p.lines is not empty
from Author a where a.posts is empty or a.scores is empty
from Tag t where t.posts is empty
select p.id, size(p.remarks), size(p.tags), size(p.lines), size(p.author.posts) from Post p
select s.id, size(s.books), size(s.byLabel) from Shelf s
from Author a where size(a.posts) > 2 order by size(a.posts), a.id
select p.id, maxindex(p.lines), maxelement(p.lines), minelement(p.lines) from Post p
from Author a where 'ant' in elements(a.nicknames)
from Author a where 'go' in indices(a.scores)
from Author a where 2 < all elements(a.scores)
from Post p where exists elements(p.remarks)
select t.name, a.id, p.id from Tag t, Post p right join p.author a
select t.name, a.id, p.id from Tag t, Post p right join Author a on a = p.author where t.uses = 3
select p.id, r.id from Post p right join p.remarks r on p.pinned
select p.id, t.name from Post p right join p.tags t
select p.id, t.name from Post p left join p.tags t on p.pinned
select p.id, t.name from Post p left join p.tags t on t.uses > p.views
select a.id, x.zip from Author a left join a.address x
select a.id, m.id from Author a left join a.mentor m on m.mentor.age > 20
select a.id, p.id from Author a left join a.posts p on exists (from p.remarks r where r.stars = 4)
select a.id, m.name from Author a left join a.mentor m order by m.mentor.name, a.id
select a.id from Author a left join a.mentor m where m.mentor.name is null
select p.id from Post p left join p.author a where a.posts is empty
select p.id, size(a.posts) from Post p left join p.author a
select r.id from Remark r where r.author is null or r.author.profile is null
select case when p.author is null then 'nobody' else p.author.name end from Post p
select count(p.author.name), count(*) from Post p
select key(k) from Depot d left join d.parking k
select d.id, key(k).name from Depot d left join d.parking k
select f.due, f.shift.turn from Fee f
select f.due from Fee f where f.shift.turn is null or f.shift.turn = 10
select a.id, p.id, r.id from Author a join a.posts p join Tag t on t.name = 'jpa' left join p.remarks r on r.stars = t.uses
select a.id, w.id from Animal a join Tag t on t.name = 'jpa' join treat(a as Dog).walker w
select a.id, r.id from Author a join a.posts p join Tag t on t.name = 'jpa' join p.remarks r on r.stars = t.uses
