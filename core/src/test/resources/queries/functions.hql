# Operators and functions, with the classes of their results.
select p.views + 1, p.views - p.id, p.views * 2L, -p.views, +p.views from Post p
select p.views / 2, p.views / 2.0, p.views / -3, p.bytes / 7, 7 / 2 from Post p
select p.views * 1.5, p.views * 1.5F, p.views + 1.5BD, p.views + 1BI from Post p
select p.rating * 2, p.rating + p.views, p.rating / 4, p.weight * 2, p.weight + p.rating from Post p
select p.price * 2, p.price + p.views, p.price / 4, p.price * p.rating, -p.price from Post p
select p.views + :three, :three * p.id from Post p
select coalesce(p.rating, 1) / 2, coalesce(p.price, 1) / 2, coalesce(p.bytes, p.views) from Post p
from Post p where p.views * 1.1 = 3.3
select mod(p.views, 3), p.views % 4, abs(p.views), abs(p.rating), abs(p.price), sign(p.views), sign(p.price) from Post p
select floor(p.rating), ceiling(p.rating), floor(p.price), ceiling(p.views), round(p.rating), round(p.price, 1), round(p.views, -1) from Post p
select trunc(p.price), trunc(p.price, 1) from Post p
select sqrt(abs(p.views)), exp(p.rating), ln(p.id), power(p.views, 2), log10(p.id), log(2, p.id), pi() from Post p
select sin(p.rating), cos(p.rating), atan2(p.views, 2), degrees(p.rating) from Post p
select least(p.views, 3), greatest(p.views, p.id), least(p.title, p.note), bitand(p.views, 6), bitor(p.views, 1) from Post p
select concat(p.title, '-', p.note), p.title || '!', upper(p.title), lower(p.title), length(p.title) from Post p
select concat(p.title, p.views) from Post p
select substring(p.title, 2), substring(p.title, 2, 2), substring(p.title, 0, 2), substring(p.title, 9, 2), substring(p.title from 1 for :three) from Post p
select left(p.title, 2), right(p.title, 2), replace(p.title, 'nt', 'X'), repeat(p.title, 2) from Post p
select locate('t', p.title), locate('e', p.title, 3), locate('', p.title), position('n' in p.title) from Post p
select trim(p.title), trim(leading from p.title), trim(trailing 'e' from p.title), trim(both 'a' from p.title) from Post p
select pad(p.title with 5 leading '*'), pad(p.title with 5 trailing), lpad(p.title, 4, '0'), overlay(p.title placing 'XY' from 2) from Post p where p.title <> ''
select ascii(p.title), chr(65), octet_length(p.title) from Post p
select coalesce(p.title, p.note, 'none'), nullif(p.views, 3), nullif(p.title, 'ant'), ifnull(p.title, :word) from Post p
select coalesce(p.status, p.status), coalesce(p.former, :status), coalesce(p.published, :day) from Post p
select case when p.views > 5 then 'many' when p.views > 0 then 'few' end from Post p
select case p.status when LIVE then 1 when DRAFT then 2 else 0 end from Post p
select case when p.pinned then p.rating else p.views end, case when p.pinned then 1 else 2.5 end from Post p
select case when p.pinned then p.status else dev.kindred.queries.Press$Status.GONE end from Post p
select case when p.views > 3 then true else false end, p.views > 3, p.title is null from Post p
from Post p where case when p.pinned then p.title else p.note end = :word
from Post p order by case when p.title is null then 1 else 0 end, p.id
select cast(p.views as String), cast(p.price as String), cast(p.rating as Integer), cast(p.views as Double), cast(p.views as Long), str(p.id) from Post p
select cast('12' as Integer), cast('1.5' as Double), cast('1.555' as BigDecimal), cast(p.rating as Float), cast(p.views as BigDecimal) from Post p
select cast(p.pinned as String), cast(p.status as String), cast(p.published as String), cast(p.edited as String), cast(p.token as String) from Post p
select cast(p.edited as LocalDate), cast(p.edited as LocalTime), cast(p.published as LocalDateTime), cast('2024-02-03' as LocalDate), cast(p.stamp as Date) from Post p
select year(p.published), month(p.published), day(p.published), hour(p.edited), minute(p.slot), second(p.edited), year(p.created), year(p.stamp) from Post p
select extract(quarter from p.edited), extract(week from p.edited), extract(day of week from p.edited), extract(day of year from p.edited) from Post p
select extract(date from p.edited), extract(time from p.edited), extract(hour from p.created), extract(epoch from p.edited), extract(second from p.slot) from Post p
select extract(week of month from p.edited), extract(week of year from p.edited) from Post p
select p.published + 1 day, p.published - 2 month, p.edited + 90 minute, p.edited - 1 year, p.created + p.views day from Post p
select 2 * p.reading, p.reading by minute, 2 hour from Post p
select (p.edited - p.published) by day, (p.edited - p.published) by hour, (p.edited - p.published) by month from Post p
select p.edited - :moment, p.published - :day from Post p
select timestampadd(day, 3, p.edited), timestampdiff(day, p.published, p.edited), timestampdiff(month, p.published, p.edited) from Post p
select trunc(p.edited, month), trunc(p.edited, hour), format(p.edited as 'yyyy/MM/dd HH:mm') from Post p
select count(*) from Post p where p.created < instant - 1 day and p.published < local date and p.created < current_instant
select year(current_date) - year(local datetime), year(offset datetime) - year(current_timestamp)
select function('upper', p.title) from Post p
select :word, :three, :day from Tag t
select cast(:three as String), upper(:word), length(:word) + :three from Tag t
select cast(p.weight as String), cast(p.rating as String), cast(p.former as Integer), cast(p.pinned as Integer), cast(p.views as Boolean) from Post p where p.rating <> 0
select p.weight * 10, p.weight + 0.1, cast(p.weight as Double), round(p.weight, 1) from Post p
select cast(p.created as String), cast(p.slot as String), cast(p.created as LocalDate) from Post p
select p.id from Post p where p.weight * 10 = 11
select ordinal(p.former), ordinal(p.status), string(p.former), string(p.status) from Post p
select substring(p.title, -2, 1), substring(p.title, 2, 0), left(p.title, 0), locate('e', p.title, 9), ltrim(p.title), rtrim(p.title) from Post p
select concat(p.grade, p.title), upper(p.grade), coalesce(p.grade, 'Z') from Post p
select p.price / 3, p.price / p.id, 10 / 4.0, p.bytes / 7.0 from Post p
select p.published + 2 hour, p.slot + 30 minute, p.due + 1 day, p.stamp - 1 hour from Post p
select sum(p.reading) from Post p
select a.active, case when a.active then 1 else 0 end, coalesce(a.active, false) from Author a
select p.id + 9876543210, 7 / 2bi, 7 / 2D from Post p where p.id = 1
select str(1.50), str(1.5e-3), str(1.23456789012345678901234567890), str(2F)
select hex(v.code), md5(v.name), sha(v.name), cast(v.code as Binary(1)) from Vehicle v
select p.title[2], p.title[1:2] from Post p where length(p.title) > 2
select abs(v.cost), floor(v.axles) from Vehicle v
select cast(a.active as String), cast(a.active as Integer) from Author a
select function('timestampadd', month, 2, p.published) from Post p
select new dev.kindred.queries.Press$Tally(p.title as title, p.views as views) from Post p
