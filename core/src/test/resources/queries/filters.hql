# WHERE, ORDER BY and paging on one entity. PressData.parameter gives the parameters' values.
from Post
select p from Post p where p.title = :word
from Post p where p.title <> 'ant'
from Post p where p.title < 'bee' order by p.title, p.id
from Post p where p.title = ''
from Post p where p.title is null
from Post p where p.title is not null order by p.title desc, p.id desc
from Post p where p.title = :nothing
from Post p where p.title <> :nothing
from Post p where not (p.title = 'ant' or p.views > 3)
from Post p where (:nothing is null or p.title = :nothing) and (:word is null or p.title = :word)
from Post p where p.title in :words
from Post p where p.title in (:words) or p.views in (1, 2, :three)
from Post p where p.title not in :words
from Post p where p.title not in ('ant', null)
from Post p where p.title in :none
from Post p where p.title not in :none
from Post p where p.title is distinct from 'ant'
from Post p where p.title is not distinct from p.note
from Post p where p.note = 'ant' or p.note > 'c'
from Post p order by p.note, p.id
from Post p where p.id = :id
from Post p where p.id = 999
from Post p where p.id = 3.0 or p.id = 4.5
from Post p where p.id in :ids order by p.id desc
from Post p where p.id in :many
from Post p where p.bytes in :many
from Post p where p.id > 35 or p.id <= 2
from Post p where p.id between -5 and 3 order by p.id desc
from Post p where p.id <> 3 and p.id < 6.5
from Post p where p = :post
from Post p where p in :posts
from Post p where p <> :post and id(p) < 5
from Remark r where r.id = :id
from Remark r where r.id in :ids or r.stars = 1
from Remark r where r.id > 20 order by r.id desc limit 5
from Remark r order by r limit 5
from Tag t where t.name > 'java' order by t.name desc
from Tag t where t.name like 'j%'
from Tag t where t.name = ''
from Post p where p.views > 2.5 and p.views <= 7
from Post p where p.views = 2.5
from Post p where p.views < 0
from Post p where 3 < p.views
from Post p where p.views not between 1 and 6
from Post p where p.bytes > 3000000000L
from Post p where p.rating = 0
from Post p where p.rating >= 0 and p.rating < 0.2
from Post p where p.rating <= 0.0
from Post p where p.rating <> 0
from Post p where p.rating = :half
from Post p where p.rating = p.views
from Post p where p.weight = 1.1
from Post p where p.weight > 1.1F
from Post p where p.price = :money
from Post p where p.price > 3 and p.price < 100.1
from Post p where p.pinned
from Post p where not p.pinned
from Post p where p.pinned = :yes
from Post p where p.pinned is not true
from Post p where p.grade = 'A'
from Post p where p.token = :uuid
from Post p where p.status = :status
from Post p where p.status = LIVE and p.former <> DRAFT
from Post p where p.former in :statuses
from Post p where p.former > dev.kindred.queries.Press$Status.DRAFT
from Post p order by p.former, p.id
from Post p where p.published > :day
from Post p where p.published between {d '2024-01-01'} and {d '2024-01-20'}
from Post p where p.edited < :moment
from Post p where p.edited > {ts '2024-01-20 10:00:00'}
from Post p where p.edited > p.published
from Post p where p.edited > date 2024-02-01
from Post p where p.slot < {t '12:00:00'}
from Post p where p.created >= :instant
from Post p where p.stamp < :date
from Post p where p.due < :date
from Post p where p.due > {d '2024-01-20'}
from Post p where p.stamp < current_timestamp and p.published < current_date and p.edited < local datetime
from Post p where p.reading > 1 hour
from Author a where a.active = true
from Author a where a.active = :yes
from Author a where a.active
from Author a where a.active <> true
from Post p where p.title like 'an%'
from Post p where p.title like :prefix order by p.title, p.id
from Post p where p.title like 'ant'
from Post p where p.title like '%e%'
from Post p where p.title like 'be_'
from Post p where p.title like 'be!_' escape '!'
from Post p where p.title like :escaped escape '\'
from Post p where p.title like 'an%r'
from Post p where p.title like 'é%'
from Post p where p.title like '%'
from Post p where p.title not like 'a%'
from Post p where p.title ilike 'AN%'
from Post p where upper(p.title) like upper(:prefix) escape '\'
from Post p where p.title like concat(p.note, '%')
from Author a where a.address.city = 'Oslo' and a.address.zip > 0
from Author a where a.address = :address
from Author a where a.address <> :address
from Author a where a.address is null
from Author a where a.address is not null
from Author a order by a.address, a.id
from Post p where p.picture.width = 0
from Post p where p.picture.width is null
from Post p where p.picture.width < 2
from Post p order by p.picture.width, p.id
from Post p where (p.views, p.title) = (3, 'ant')
from Post p where (p.views, p.id) > (3, 20) order by p.views, p.id limit 5
from Post p where (p.views, p.pinned) in ((1, true), (2, false))
from Post p order by p.title nulls last, p.id
from Post p order by p.title desc nulls first, p.id
from Post p order by p.views desc, p.id limit 7 offset 3
from Post p order by p.id offset 35 rows
from Post p order by lower(p.title), p.id fetch first :three rows only
from Post p where p.note = 'ant' order by p.id limit 2 offset 1
from Post p order by p.author, p.id
from Post p order by p.author.id desc, p.id
select p.title as t, p.views v from Post p order by t desc, v
select distinct p.title from Post p order by p.title
select distinct p.status, p.pinned from Post p
select distinct p.rating from Post p
select p.id, p.version, p.title, p.views, p.bytes, p.rating, p.weight, p.price, p.pinned, p.grade, p.token from Post p
select p.status, p.former, p.published, p.edited, p.slot, p.created, p.reading, p.stamp, p.due, p.picture from Post p
select a.active, a.address, a.address.zip from Author a
select 1, 2L, 1.5, 1.5F, 1.5BD, 'x', true, null
select new dev.kindred.queries.Press$Summary(p.title, p.views) from Post p
select new map(p.title as t, p.id as i) from Post p
select new list(p.title, p) from Post p
select new dev.kindred.queries.Press$Summary(p.title as t, p.views as v), p.id as i from Post p order by v, i
select id(p), version(p) from Post p
from Edition e where e.id = :isbn
from Edition e where e.id in :isbns
from Edition e where e.id.printing > 9 order by e.id.code desc, e.id.printing
from Edition e order by e.id
from Edition e order by e desc
select e.id from Edition e
from Seat s where s.hall = 'a' and s.place >= 10
select s.place, s.hall from Seat s order by s.place, s.hall
from Review r where r.id = :uuid
from Review r where r.id > :uuid order by r.id desc
from Post p where :author is null or p.author = :author
from Post p where :nothing is null or p.author = :nothing
from Post p where :status is null or p.former = :status
from Post p where cast(:day as date) is null or p.published < :day
from Post p where p.title = coalesce(:nothing, p.title)
from Post p where lower(p.title) like lower(concat('%', :word, '%'))
from Post p where p.title like :nothing
from Post p where p.title like :escaped escape :backslash
from Post p where p.title like '50\%%'
from Post p where :word like p.title
from Post p where p.grade = :letter
from Post p where p.id in :id
from Post p where p.views = :small or p.id = :three
from Post p where p.views < :id
from Post p where p.rating > :three and p.price > :three or p.weight > :half
from Post p where p.stamp > :timestamp or p.due = :sqldate
from Post p where p.stamp > :sqldate
from Post p where p.due <= :timestamp
from Post p where :three between p.views and p.id
from Post p where :word in (p.title, p.note)
from Post p where :status in (p.status)
from Post p where :yes = true and 1 = 1 and p.id < 3
from Post p where upper(p.title) in :words or lower(p.title) in :words
from Post p order by case when :word = 'ant' then p.views else p.id end desc, p.id
from Post p order by p.pinned desc, p.grade, p.token, p.id
from Post p order by p.price desc, p.edited, p.id
from Post p order by p.status, p.id
from Post p where p.status > DRAFT
select p.id from Post p where p.bytes = 3000000000 or p.bytes in (1, 9000000000)
select 0x7FFFFFFFFFL, -0x10L, 0xFF from Post p where p.bytes < 0xFFFFFFFFFFL
select p.id from Post p where p.views < 99999999999999999999999 and p.id > -9876543210
select v.id from Vehicle v where v.serial = 100000000000000000001
select p.id from Post p where p.price < 12.50000000000000000001 and p.price > 12
select p.id from Post p where p.rating < 0.10000000000000000001 and p.rating > 0
select p.id from Post p where p.weight <> 1.10000000000000000001
