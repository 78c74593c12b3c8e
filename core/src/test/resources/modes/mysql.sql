# Numbers
select quantity / 2, total / quantity, 1 / 3 * 3, 10 / -4, 12 / 2 / 4 from purchases order by id
select count(case when status = 'PAID' then 1 end) / count(*) * 100, sum(total) / nullif(sum(quantity), 0), avg(quantity) from purchases
select round(100 * quantity / (select sum(p.quantity) from purchases p), 1) from purchases where quantity / :n > 3
select rating / 2, 1 / case when active then 2 else 4 end from members order by id
select quantity / sum(quantity) over () from purchases order by id
select quantity div 2, quantity mod 4, quantity % 4, truncate(total, 1), ceil(total), floor(total), pow(quantity, 2) from purchases order by id
select id from members where flags & 4 = 4 or (flags & :n) > 0 order by id
select sum(status = 'PAID'), sum(if(status = 'NEW', total, 0)), count(distinct member_id) from purchases
select count(distinct member_id, status) from purchases
select cast('12' as unsigned), cast('-3' as signed integer), cast(total as decimal(10, 1)), convert('5', signed) from purchases where id = 3
select greatest(1, null), least(2, 3), ifnull(null, 2), isnull(name), coalesce(rating, 0) from members where id = 3
select format(total * 1000, 1) from purchases where id = 1
# Flags
select id from members where active = 1 order by id
select id from members where active and flags order by id
select id from members where active is true && id > 1
select id from members where name <=> null
select exists(select 1 from members where email = :email), count(*) > 0 from members
select case when count(*) > 0 then 'true' else 'false' end from members
update members set active = 0 where id in (:ids) ;; select sum(active) from members
update members set active = not active ;; select active from members order by id
# Text
select concat(name, ' <', email, '>'), concat_ws('-', name, id), concat(id, id) from members order by id
select id from members where name like concat('%', :word, '%')
select id from members where name like concat(:word, '%') or concat(concat(name, '!'), ifnull(name, '')) = 'Bob!Bob' order by id
select cast(id * 100 as char), cast(total as char(3)), convert(id * 100, char) from purchases where id = 1
select id from purchases where status = "PAID" and status in ("PAID", "NEW") order by id
select name as "the name", id as 'number' from members where id = 1
select 'it\'s', 'a''b', length('é'), char_length('é')
select id from members where email like 'ann\_%' or email like '%\@b.com' order by id
select id from members where email regexp '^[ab]' and email not rlike 'org$'
select left(email, 2), right(email, 3), substring(email, 2, 2), substring(email, -3), mid(email, 2, 2), locate('@', email), instr(email, '@'), lpad(id, 3, '0') from members where id = 1
select upper(trim(leading 'A' from name)), replace(email, '.', '_'), reverse(name), repeat('x', 2), md5(name) from members where id = 1
select member_id, group_concat(distinct status order by status desc separator '|') from purchases group by member_id order by 1
select group_concat(id, '=', status order by id) from purchases
select id from members # who
# Times
select date(placed), year(placed), month(placed), day(placed), hour(placed), quarter(placed), time(placed), last_day(placed) from purchases order by id
select dayofweek(placed), weekday(placed), week(placed), week(placed, 1), week(placed, 3), weekofyear(placed), yearweek(placed), yearweek(placed, 1), dayofyear(placed), dayname(placed), monthname(placed) from purchases order by id
select date_format(placed, '%Y-%u %U %x-%v %w %D') from purchases order by id
select date_format(placed, '%Y-%m') m, count(*) c from purchases group by m having c > 0 order by m
select date(placed), sum(total) from purchases where date(placed) = :day group by date(placed)
select timestampdiff(year, born, '2024-06-14'), timestampdiff(month, born, '2024-06-14'), timestampdiff(day, born, '2024-06-14 12:00:00') from members order by id
select timestampdiff(hour, placed, :time), timestampdiff(minute, placed, :time), datediff(:time, placed), to_days(placed) from purchases order by id
select date_add(born, interval 1 month), date_sub(born, interval :n day), adddate(born, 1), subdate(born, interval 1 year), born + interval 1 day from members where id = 2
select date_add(placed, interval -1 hour), date_add(placed, interval quantity * 2 minute), timestampadd(day, 1, placed), placed - interval weekday(placed) day from purchases where id = 1
select count(*) from purchases where placed < now() - interval 30 day and placed < date_sub(curdate(), interval 1 week) and placed < utc_timestamp() and placed < sysdate() and placed < current_timestamp(6)
select count(*) from purchases where placed between '2024-01-01' and '2024-01-31 23:59:59'
select id from purchases where placed like '2024-01%'
select date(str_to_date('31/1/2024', '%d/%m/%Y')), str_to_date('2024-01-31 09:05', '%Y-%m-%d %H:%i'), extract(year from placed), cast(placed as date) from purchases where id = 1
select from_unixtime(unix_timestamp(placed), '%Y-%m-%d %H'), unix_timestamp(placed) - unix_timestamp('2024-01-31 09:00:00') from purchases where id = 1
select convert_tz(placed, '+00:00', '+05:30') from purchases where id = 1
# JSON
select json_unquote(json_extract(profile, '$.city')), json_unquote(json_extract(profile, '$.tags[1]')), json_unquote(json_extract(profile, '$.home.zip')) from members order by id
select id from members where json_extract(profile, '$.age') > 30 and json_extract(profile, '$.city') = 'Oslo'
select id from members where json_contains(profile, '"a"', '$.tags') and json_length(profile, '$.tags') = 2
# Queries
select id from purchases order by id limit 1, :n
select id from purchases order by field(status, 'NEW', 'PAID'), id desc limit :n offset 1
select m.id, m.name, count(p.id) from members m left join purchases p on p.member_id = m.id group by m.id order by m.id
select member_id, any_value.c from (select member_id, count(*) c from purchases group by 1) any_value order by 1
select p.id from purchases p force index (primary) straight_join members m use index (primary) on m.id = p.member_id where m.active order by p.id
select sql_no_cache id from members order by name is null, name desc
(select id from members where id = 1) union all (select id from purchases order by id desc limit 1) order by id
select id from purchases where (member_id, status) in ((1, 'NEW'), (2, 'PAID')) order by id
select 1 from dual
with recursive n as (select 1 as i union all select i + 1 from n where i < 3) select i from n
select id, rank() over (partition by member_id order by total desc) as `rank` from purchases order by id
select count(*) as count, max(id) value, min(id) as year, min(placed) date, 1 as day from purchases
select id from members where id = 1 lock in share mode
select id from members where id = 1;
select id from members where (:word is null or name like concat(:word, '%')) and (coalesce(:ids) is null or id in (:ids))
select m.id from members m join purchases p where p.member_id = m.id and p.id = 3
# Changes
insert into members (email, flags) values (:email, 2) on duplicate key update flags = flags + values(flags) ;; select flags from members where id = 1
insert ignore into members (email) values (:email)
replace into purchases (id, status) values (1, 'AGAIN') ;; select status, quantity from purchases where id = 1
insert into purchases (id, status) select 9, 'X' from dual where not exists (select 1 from purchases where id = 9)
update purchases p set p.status = 'X' where p.id = 1
update purchases set quantity = quantity + 1, total = quantity where id = 1 ;; select quantity, total from purchases where id = 1
update purchases set status = 'X' order by total desc limit 1 ;; select id from purchases where status = 'X'
delete from purchases where quantity >= 0 order by placed limit 1 ;; select id from purchases order by id
update purchases p join members m on m.id = p.member_id set p.status = m.name where m.active ;; select status from purchases order by id
update members m inner join (select member_id, count(*) c from purchases group by member_id) t on t.member_id = m.id set m.flags = t.c ;; select flags from members order by id
delete p from purchases p join members m on m.id = p.member_id where m.email = :email ;; select id from purchases
delete p from purchases p where p.id = 1
insert into members set email = 'new', name = 'New' ;; select name from members where id > 3
replace into members (email, flags) values ('cy@b.com', :n) ;; select count(*), sum(flags), count(active) from members
insert into members (email, flags) values (:email, 2) on duplicate key update flags = flags + values(flags), rating = flags * 2 ;; select rating from members where id = 1
update purchases set quantity = :n, status = if(quantity > 5, 'MANY', concat('quantity', :word)) where id = :n - 1 ;; select status from purchases where id = 1
update purchases p, members m set p.quantity = :n where m.id = p.member_id and m.email = :email ;; select quantity from purchases order by id
delete p from members m join purchases as p on m.id = p.member_id where not m.active ;; select id from purchases order by id
delete members from members left join purchases p on members.id = p.member_id where p.id is null ;; select id from members order by id
with recursive one as (select id from members where email = :email), n as (select id, 0 depth from one union all select m.id, depth + 1 from members m join n on m.id = n.id + 1) select sum(depth) from n
select 'a / b', '#', '-- x', 'concat(a, b)', "it's" /* don't / */ from members where id = 1
select :n / quantity, :n / :n, total / :n / 4, rating / quantity, sum(rating) over () / 2 from purchases p join members m on m.id = p.member_id order by p.id
select year(placed) year, month(placed) as month, sum(total) value from purchases group by year, month order by year, month
