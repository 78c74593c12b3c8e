# Inheritance.
from Animal
from Dog
from Puppy d where d.breed is not null
from Dog d where d.id = 3
from Dog d where d.id in :ids
select count(d) from Dog d
from Dog d order by d.name, d.id limit 3
select a.id, type(a) from Animal a
from Animal a where type(a) = Dog
from Animal a where type(a) <> Animal
from Animal a where type(a) in (Cat, Puppy)
from Animal a where type(a) = :type
from Animal a where type(a) not in :types
select type(a), count(*) from Animal a group by type(a)
select case type(a) when Dog then 'dog' when Cat then 'cat' else 'other' end from Animal a
from Animal a where treat(a as Dog).breed = 'pug'
from Animal a where treat(a as Dog).breed is null
from Animal a where treat(a as Dog).breed = 'pug' or treat(a as Cat).lives > 2
from Animal a where not (treat(a as Dog).breed = 'pug')
from Animal a where treat(a as Dog).name like 'a%'
from Animal a where treat(a as Dog).walker.age > 20
from Animal a where a.breed = 'pug'
select treat(a as Dog).breed from Animal a
select a.id, treat(a as Dog).breed from Animal a
select a.id, treat(a as Dog).breed, treat(a as Cat).lives from Animal a
select treat(a as Dog) from Animal a
from Animal a order by treat(a as Dog).breed, a.id
select a.id, d.breed from Author a join treat(a.pets as Dog) d
select a.id, d.id from Author a left join treat(a.pets as Dog) d
select a.id, d.id from Author a left join treat(a.pets as Dog) d on d.breed = 'pug'
select a.id, p.id from Author a join a.pets p where treat(p as Dog).breed = 'pug' or p.name = 'ant' or type(p) = Cat
select a.id, w.id from Animal a join treat(a as Dog).walker w
select a.id, w.id from Animal a left join treat(a as Dog).walker w
select a.id, p.id from Author a left join a.pets p on type(p) = Cat
select a.id, p.id from Author a join a.pets p where treat(p as Dog).breed = 'pug' or treat(p as Cat).lives > 0
select treat(a as Dog).breed, treat(a as Cat).lives from Animal a
select a.id from Animal a where treat(a as Dog).name is not null
select treat(a as Dog).breed from Animal a order by a.id
select treat(a as Truck).name from Vehicle a where a.id > 0
select treat(a as Dog) from Animal a order by a.id
select treat(a as Truck).tons + 1 from Vehicle a
select count(*) from Animal a where treat(a as Dog).breed is null
select a.id from Author a where a.address in (:address)
select a.id from Author a where a.address not in (:address)
select a.id from Author a join a.mentor m where a.address in (m.address, :address)
select p.id, (p.title, p.status, p.views + 1) from Post p
select case when p.pinned then :three else null end from Post p
select new dev.kindred.queries.Press$Summary(p.title, null) from Post p
select a.id from Animal a where type(a) = type(:dog)
select k.name from Animal a join a.keeper k where treat(a as Dog).breed = 'pug' or k.id = 1
select treat(a as Dog).breed from Animal a left join a.keeper k
select treat(a as Dog) from Animal a join a.keeper k
