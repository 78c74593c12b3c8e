# The rarer mappings of the Fleet model.
from Vehicle v where v.id in (1, 2, :three) or v.name = 'n0'
select v.id, v.id + 1, v.name, type(v) from Vehicle v order by v.id desc
select max(v.id), sum(v.axles), max(v.axles), avg(v.axles), sum(v.serial) from Vehicle v
select v.cost, v.axles, v.axles + v.axles, v.serial, v.serial + 1, v.built, v.locale, v.manual, v.opens, v.insured, v.bought, v.code from Vehicle v
select v.serviced, hour(v.serviced), extract(offset hour from v.serviced), v.serviced + 1 month from Vehicle v
from Vehicle v where v.cost > :cost order by v.cost desc
from Vehicle v where v.cost > 150
select max(v.cost), count(distinct v.locale) from Vehicle v
from Vehicle v where v.serial > 100000000000000000003BI
from Vehicle v where v.built >= :year
from Vehicle v where v.serviced < :offset order by v.serviced
from Vehicle v where v.serviced = :offset
from Vehicle v where v.sold = v.serviced
from Vehicle v where v.serviced < offset datetime 2024-03-01 12:03:00+00:00
from Vehicle v where v.bought > :calendar
from Vehicle v where v.opens > {t '09:00:00'} and v.insured > {d '2024-03-05'}
from Vehicle v where v.insured < current_date and v.opens <> current_time
from Vehicle v where v.code = :bytes
from Vehicle v where v.locale = :locale
from Vehicle v where v.manual like '%key 3'
select v.base.point, v.base.point.east, v.base.depot.id from Vehicle v
select v.id, v.base.depot.name from Vehicle v
from Vehicle v where v.base.point.north > 3 and v.base.depot is not null
select v.id, d from Vehicle v left join v.base.depot d
select v.id, g from Vehicle v join v.base b join b.gates g
from Vehicle v where 'gate 1' member of v.base.gates
from Vehicle v where v.base.gates is empty
select d.id, v.id from Depot d left join d.vehicles v
select d.id, size(d.vehicles), size(d.drivers), size(d.parking) from Depot d
select d.id, r.id from Depot d left join d.drivers r
select d from Depot d join d.drivers r where r.id = 3
from Depot d where :driver member of d.drivers
select key(p), key(p).name, value(p), p.north from Depot d join d.parking p
select d from Depot d join d.parking p where key(p) = :driver
select k.name, p.east from Depot d join d.parking p join key(p) k
select key(c), value(c) from Depot d join d.changes c where key(c) <> :status
from Depot d where :status member of d.states
from Depot d where dev.kindred.queries.Press$Status.DRAFT member of d.states
select s, count(d) from Depot d join d.states s group by s
select v.id, v.engine.name from Vehicle v
select e.id, e.vehicle.name from Engine e
from Engine e where e.vehicle.id = 3
from Vehicle v where v.engine is null or v.engine.id = 12
select e.id, p.id from Engine e left join e.parts p
select v from Vehicle v join v.engine e join e.parts p where p.id = '5-1'
from Part p where p.id like '5%' order by p.id desc
from Vehicle v where v.driver is null
select v.id, v.driver.id from Vehicle v
from Vehicle v where v.driver = :driver
from Vehicle v where v.driver.id = 3 or v.id = 5
select d.id, d.licence.points from Driver d
from Driver d where d.licence is null
from Licence l where l.id = 2 or l.driver.id = 4
from Licence l where l.driver = :driver or l.driver.name = 'n1' order by l.id
select l.driver, l.id from Licence l
select s.driver.id, s.turn, s.driver.name, s.vehicle from Shift s
from Shift s where s.driver.id = 2 and s.turn = 10
from Shift s order by s.driver.id desc, s.turn
select count(s), count(distinct s.driver) from Shift s
select d.id, key(s), value(s) from Driver d join d.shifts s
from Seat s where id(s) = :seat
select id(s) from Seat s
select f.due, f.shift from Fee f
select f.due, f.shift.turn, f.shift.driver.name from Fee f
from Fee f where f.shift is null or f.due = {d '2024-02-02'}
from Fee f where f.due > {d '2024-04-01'} order by f.due desc
from Fee f where type(f) = Toll
select f.due from Fee f join Shift s on f.shift = s where s.vehicle.axles = 2
from Truck t where t.tons = 0
from Vehicle v where treat(v as Truck).tons = 0 or treat(v as Van).seats = 0
select s.turn, t.tons from Shift s join treat(s.vehicle as Truck) t
from Shift s where treat(s.vehicle as Truck).tons > 0
from Shift s where type(s.vehicle) = Van
select type(v), count(v) from Vehicle v group by type(v)
select count(*) from dev.kindred.queries.Fleet$Named n where n.name = 'n1'
from dev.kindred.queries.Fleet$Named n where n.name = 'n1'
from Seat s order by id(s)
from Seat s order by s desc
select id(s) from Shift s
select v.id from Vehicle v where fk(v.driver) is null
select v.id from Vehicle v left join v.driver d where fk(d) is null
