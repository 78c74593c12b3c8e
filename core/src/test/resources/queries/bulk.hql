# A bulk statement, and after the arrow a query that shows what it did.
update Post p set p.views = p.views + 1 where p.views > 3 => select p.id, p.views, p.version from Post p
update versioned Post p set p.title = :word where p.id in :ids => select p.id, p.title, p.version from Post p
update Post p set p.title = p.note, p.note = p.title => select p.id, p.title, p.note from Post p where p.title = 'ant'
update Post p set p.title = null, p.status = LIVE, p.former = :status where p.pinned => select p.id, p.title, p.status, p.former from Post p
update Post set rating = views / 2, weight = 0.1, price = 3, bytes = 1 where title like 'a%' => select p.id, p.rating, p.weight, p.price, p.bytes from Post p
update Post p set p.published = :day, p.stamp = :date, p.edited = p.edited + 1 day => select p.id, p.published, p.stamp, p.edited from Post p
update Post p set p.status = case when p.pinned then p.status else :status end => select p.id, p.status from Post p
update Post p set p.views = (select count(r) from Remark r where r.post = p) => select p.id, p.views from Post p
update Post p set p.author = :author where p.author is null => select p.id from Post p where p.author = :author
update Post p set p.author = null where p.author.name = 'ant' => select p.id, p.author.id from Post p
update Post p set p.author.id = :id where p.id < 5 => select p.id, p.author.id from Post p
update Remark r set r.post = :post where r.stars = 1 => select r.id, r.post.id from Remark r
update Author a set a.address.city = 'Rome', a.active = false where a.age > 25 => select a.id, a.address, a.active from Author a
update Author a set a.address = :address where a.address is null => select a.id, a.address from Author a
update Dog d set d.name = upper(d.name), d.breed = 'mutt' => select a.id, a.name from Animal a
update Post p set p.views = 0 where p.id < 0 => select sum(p.views) from Post p
delete from Remark r where r.stars < 2 => select r.id from Remark r
delete from Remark r where r.post.id = 3 or r.post.title = 'ant' => select r.id from Remark r
delete from Remark => select count(r) from Remark r
delete from Post p where p.remarks is empty => select p.id from Post p
delete from Dog d where d.breed = 'pug' => from Animal
delete from Animal a where a.keeper in (select x from Author x where x.age > 20) => from Animal
delete from Seat s where s.hall = 'a' => select s.hall, s.place from Seat s
# These run as SQL.
insert into Tag (name, uses) values ('x', 1), (:word, :three) => select t.name, t.uses from Tag t
insert into Tag (name, uses) select concat(t.name, '2'), t.uses + 1 from Tag t => select t.name, t.uses from Tag t
insert into Tag (name, uses) values ('java', 1) on conflict do nothing => select t.name, t.uses from Tag t
insert into Tag (name, uses) values ('java', 50), ('y', 2) on conflict (name) do update set uses = excluded.uses => select t.name, t.uses from Tag t
insert into Post (id, views, pinned, author) values (99, 1, true, :author) => select p.id, p.version, p.author.id from Post p
insert into Puppy (id, name, breed) values (50, 'rex', 'pug') => select d, d.breed from Dog d
insert into Truck (id, name, axles, tons) values (50, 'a', 2, 3), (51, :word, 2, 4) => select t, t.name, t.tons from Truck t
insert into Van (id, axles, seats) select t.id + 100, t.axles, t.tons from Truck t => select v, v.seats from Van v
update Post p set p.title = soundex(p.title) where p.views > :three => select p.id, p.title from Post p
update Truck t set t.name = soundex(t.name), t.tons = 9 => select t.id, t.name, t.tons from Truck t
delete from Animal a where soundex(a.name) = soundex('ant') => from Animal
