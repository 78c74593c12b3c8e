# Numbers
select quantity / 2, total / quantity, 1 / 3 * 3, 10 / -4, 12 / 2 / 4 from purchases order by id => 3.5, 1.5, 1, -2.5, 1.5; 1, 1.5, 1, -2.5, 1.5; 0, null, 1, -2.5, 1.5
select count(case when status = 'PAID' then 1 end) / count(*) * 100, sum(total) / nullif(sum(quantity), 0), avg(quantity) from purchases => 66.6667, 3.75, 3
select round(100 * quantity / (select sum(p.quantity) from purchases p), 1) from purchases where quantity / :n > 3 => 77.8
select rating / 2, 1 / case when active then 2 else 4 end from members order by id => 2.25, 0.5; 1.5, 0.25; null, 0.5
select quantity / sum(quantity) over () from purchases order by id => 0.7778; 0.2222; 0
select quantity div 2, quantity mod 4, quantity % 4, truncate(total, 1), ceil(total), floor(total), pow(quantity, 2) from purchases order by id => 3, 3, 3, 10.5, 11, 10, 49; 1, 2, 2, 3, 3, 3, 4; 0, 0, 0, 20.2, 21, 20, 0
select id from members where flags & 4 = 4 or (flags & :n) > 0 order by id => 1; 2
select sum(status = 'PAID'), sum(if(status = 'NEW', total, 0)), count(distinct member_id) from purchases => 2, 3, 2
select count(distinct member_id, status) from purchases => 3
select cast('12' as unsigned), cast('-3' as signed integer), cast(total as decimal(10, 1)), convert('5', signed) from purchases where id = 3 => 12, -3, 20.3, 5
select greatest(1, null), least(2, 3), ifnull(null, 2), isnull(name), coalesce(rating, 0) from members where id = 3 => null, 2, 2, 1, 0
select format(total * 1000, 1) from purchases where id = 1 => 10,500.0
# Flags
select id from members where active = 1 order by id => 1; 3
select id from members where active and flags order by id => 1
select id from members where active is true && id > 1 => 3
select id from members where name <=> null => 3
select exists(select 1 from members where email = :email), count(*) > 0 from members => 1, 1
select case when count(*) > 0 then 'true' else 'false' end from members => true
update members set active = 0 where id in (:ids) ;; select sum(active) from members => 0
update members set active = not active ;; select active from members order by id => 0; 1; 0
# Text
select concat(name, ' <', email, '>'), concat_ws('-', name, id), concat(id, id) from members order by id => Ann <ann@a.org>, Ann-1, 11; Bob <bob@b.com>, Bob-2, 22; null, 3, 33
select id from members where name like concat('%', :word, '%') => 1
select id from members where name like concat(:word, '%') or concat(concat(name, '!'), ifnull(name, '')) = 'Bob!Bob' order by id => 1; 2
select cast(id * 100 as char), cast(total as char(3)), convert(id * 100, char) from purchases where id = 1 => 100, 10., 100
select id from purchases where status = "PAID" and status in ("PAID", "NEW") order by id => 1; 3
select name as "the name", id as 'number' from members where id = 1 => Ann, 1
select 'it\'s', 'a''b', length('é'), char_length('é') => it's, a'b, 2, 1
select id from members where email like 'ann\_%' or email like '%\@b.com' order by id => 2; 3
select id from members where email regexp '^[ab]' and email not rlike 'org$' => 2
select left(email, 2), right(email, 3), substring(email, 2, 2), substring(email, -3), mid(email, 2, 2), locate('@', email), instr(email, '@'), lpad(id, 3, '0') from members where id = 1 => an, org, nn, org, nn, 4, 4, 001
select upper(trim(leading 'A' from name)), replace(email, '.', '_'), reverse(name), repeat('x', 2), md5(name) from members where id = 1 => NN, ann@a_org, nnA, xx, 82e335f7ac0e0e412b2ae15abe662110
select member_id, group_concat(distinct status order by status desc separator '|') from purchases group by member_id order by 1 => 1, PAID|NEW; 2, PAID
select group_concat(id, '=', status order by id) from purchases => 1=PAID,2=NEW,3=PAID
select id from members # who => 1; 2; 3
# Times
select date(placed), year(placed), month(placed), day(placed), hour(placed), quarter(placed), time(placed), last_day(placed) from purchases order by id => 2024-01-31, 2024, 1, 31, 9, 1, 09:05, 2024-01-31; 2024-02-04, 2024, 2, 4, 23, 1, 23:30:10, 2024-02-29; 2023-12-31, 2023, 12, 31, 0, 4, 00:00, 2023-12-31
select dayofweek(placed), weekday(placed), week(placed), week(placed, 1), week(placed, 3), weekofyear(placed), yearweek(placed), yearweek(placed, 1), dayofyear(placed), dayname(placed), monthname(placed) from purchases order by id => 4, 2, 4, 5, 5, 5, 202404, 202405, 31, Wednesday, January; 1, 6, 5, 5, 5, 5, 202405, 202405, 35, Sunday, February; 1, 6, 53, 52, 52, 52, 202353, 202352, 365, Sunday, December
select date_format(placed, '%Y-%u %U %x-%v %w %D') from purchases order by id => 2024-05 04 2024-05 3 31st; 2024-05 05 2024-05 0 4th; 2023-52 53 2023-52 0 31st
select date_format(placed, '%Y-%m') m, count(*) c from purchases group by m having c > 0 order by m => 2023-12, 1; 2024-01, 1; 2024-02, 1
select date(placed), sum(total) from purchases where date(placed) = :day group by date(placed) => 2024-01-31, 10.5
select timestampdiff(year, born, '2024-06-14'), timestampdiff(month, born, '2024-06-14'), timestampdiff(day, born, '2024-06-14 12:00:00') from members order by id => 33, 407, 12418; 23, 281, 8566; null, null, null
select timestampdiff(hour, placed, :time), timestampdiff(minute, placed, :time), datediff(:time, placed), to_days(placed) from purchases order by id => 14, 895, 1, 739281; -95, -5730, -3, 739285; 768, 46080, 32, 739250
select date_add(born, interval 1 month), date_sub(born, interval :n day), adddate(born, 1), subdate(born, interval 1 year), born + interval 1 day from members where id = 2 => 2001-01-31, 2000-12-29, 2001-01-01, 1999-12-31, 2001-01-01
select date_add(placed, interval -1 hour), date_add(placed, interval quantity * 2 minute), timestampadd(day, 1, placed), placed - interval weekday(placed) day from purchases where id = 1 => 2024-01-31T08:05, 2024-01-31T09:19, 2024-02-01T09:05, 2024-01-29T09:05
select count(*) from purchases where placed < now() - interval 30 day and placed < date_sub(curdate(), interval 1 week) and placed < utc_timestamp() and placed < sysdate() and placed < current_timestamp(6) => 3
select count(*) from purchases where placed between '2024-01-01' and '2024-01-31 23:59:59' => 1
select id from purchases where placed like '2024-01%' => 1
select date(str_to_date('31/1/2024', '%d/%m/%Y')), str_to_date('2024-01-31 09:05', '%Y-%m-%d %H:%i'), extract(year from placed), cast(placed as date) from purchases where id = 1 => 2024-01-31, 2024-01-31T09:05, 2024, 2024-01-31
select from_unixtime(unix_timestamp(placed), '%Y-%m-%d %H'), unix_timestamp(placed) - unix_timestamp('2024-01-31 09:00:00') from purchases where id = 1 => 2024-01-31 09, 300
select convert_tz(placed, '+00:00', '+05:30') from purchases where id = 1 => 2024-01-31T14:35
# JSON
select json_unquote(json_extract(profile, '$.city')), json_unquote(json_extract(profile, '$.tags[1]')), json_unquote(json_extract(profile, '$.home.zip')) from members order by id => Oslo, b, 0150; null, null, null; null, null, null
select id from members where json_extract(profile, '$.age') > 30 and json_extract(profile, '$.city') = 'Oslo' => 1
select id from members where json_contains(profile, '"a"', '$.tags') and json_length(profile, '$.tags') = 2 => 1
# Queries
select id from purchases order by id limit 1, :n => 2; 3
select id from purchases order by field(status, 'NEW', 'PAID'), id desc limit :n offset 1 => 3; 1
select m.id, m.name, count(p.id) from members m left join purchases p on p.member_id = m.id group by m.id order by m.id => 1, Ann, 2; 2, Bob, 1; 3, null, 0
select member_id, any_value.c from (select member_id, count(*) c from purchases group by 1) any_value order by 1 => 1, 2; 2, 1
select p.id from purchases p force index (primary) straight_join members m use index (primary) on m.id = p.member_id where m.active order by p.id => 1; 2
select sql_no_cache id from members order by name is null, name desc => 2; 1; 3
(select id from members where id = 1) union all (select id from purchases order by id desc limit 1) order by id => 1; 3
select id from purchases where (member_id, status) in ((1, 'NEW'), (2, 'PAID')) order by id => 2; 3
select 1 from dual => 1
with recursive n as (select 1 as i union all select i + 1 from n where i < 3) select i from n => 1; 2; 3
select id, rank() over (partition by member_id order by total desc) as `rank` from purchases order by id => 1, 1; 2, 2; 3, 1
select count(*) as count, max(id) value, min(id) as year, min(placed) date, 1 as day from purchases => 3, 3, 1, 2023-12-31T00:00, 1
select id from members where id = 1 lock in share mode => 1
select id from members where id = 1; => 1
select id from members where (:word is null or name like concat(:word, '%')) and (coalesce(:ids) is null or id in (:ids)) => 1
select m.id from members m join purchases p where p.member_id = m.id and p.id = 3 => 2
# Changes
insert into members (email, flags) values (:email, 2) on duplicate key update flags = flags + values(flags) ;; select flags from members where id = 1 => 7
insert ignore into members (email) values (:email) => 0
replace into purchases (id, status) values (1, 'AGAIN') ;; select status, quantity from purchases where id = 1 => AGAIN, null
insert into purchases (id, status) select 9, 'X' from dual where not exists (select 1 from purchases where id = 9) => 1
update purchases p set p.status = 'X' where p.id = 1 => 1
update purchases set quantity = quantity + 1, total = quantity where id = 1 ;; select quantity, total from purchases where id = 1 => 8, 8
update purchases set status = 'X' order by total desc limit 1 ;; select id from purchases where status = 'X' => 3
delete from purchases where quantity >= 0 order by placed limit 1 ;; select id from purchases order by id => 1; 2
update purchases p join members m on m.id = p.member_id set p.status = m.name where m.active ;; select status from purchases order by id => Ann; Ann; PAID
update members m inner join (select member_id, count(*) c from purchases group by member_id) t on t.member_id = m.id set m.flags = t.c ;; select flags from members order by id => 2; 1; 0
delete p from purchases p join members m on m.id = p.member_id where m.email = :email ;; select id from purchases => 3
delete p from purchases p where p.id = 1 => 1
# Several of these together
insert into members set email = 'new', name = 'New' ;; select name from members where id > 3 => New
replace into members (email, flags) values ('cy@b.com', :n) ;; select count(*), sum(flags), count(active) from members => 3, 9, 2
insert into members (email, flags) values (:email, 2) on duplicate key update flags = flags + values(flags), rating = flags * 2 ;; select rating from members where id = 1 => 14
update purchases set quantity = :n, status = if(quantity > 5, 'MANY', concat('quantity', :word)) where id = :n - 1 ;; select status from purchases where id = 1 => quantityAn
update purchases p, members m set p.quantity = :n where m.id = p.member_id and m.email = :email ;; select quantity from purchases order by id => 2; 2; 0
delete p from members m join purchases as p on m.id = p.member_id where not m.active ;; select id from purchases order by id => 1; 2
delete members from members left join purchases p on members.id = p.member_id where p.id is null ;; select id from members order by id => 1; 2
with recursive one as (select id from members where email = :email), n as (select id, 0 depth from one union all select m.id, depth + 1 from members m join n on m.id = n.id + 1) select sum(depth) from n => 3
select 'a / b', '#', '-- x', 'concat(a, b)', "it's" /* don't / */ from members where id = 1 => a / b, #, -- x, concat(a, b), it's
select :n / quantity, :n / :n, total / :n / 4, rating / quantity, sum(rating) over () / 2 from purchases p join members m on m.id = p.member_id order by p.id => 0.2857, 1, 1.3125, 0.6429, 6; 1, 1, 0.375, 2.25, 6; null, 1, 2.5313, null, 6
select year(placed) year, month(placed) as month, sum(total) value from purchases group by year, month order by year, month => 2023, 12, 20.25; 2024, 1, 10.5; 2024, 2, 3
select quantity * :share, :share + quantity, quantity / :share, total / :n, quantity / :n from purchases where id = 1 => 17.5, 9.5, 2.8, 5.25, 3.5
update purchases set total = quantity * :share where id = 1 ;; select total from purchases where id = 1 => 17.5
# Conversions, HAVING, variables and further functions
select id, (6371 * acos(cos(radians(rating)) * cos(radians(4)) + sin(radians(rating)) * sin(radians(4)))) as distance from members having distance < 100 order by distance limit 5 => 1, 55.5975
select count(*) from (select id, flags + 1 f from members having f > 1) t => 2
select m.id, (select count(*) from purchases p where p.member_id = m.id) as c from members m having c > 0 order by c desc => 1, 2; 2, 1
select count(*) c from purchases having c > 1 => 3
select id from members where binary name = 'Ann' => 1
select id from members where name = 'ann' collate utf8mb4_general_ci => 1
select id from members order by convert(name using utf8mb4) desc => 2; 1; 3
select sql_calc_found_rows id from members order by id limit 1 => 1
select id, @r \:= @r + 1 from members, (select @r \:= 0) t order by id => 1, 1; 2, 2; 3, 3
select time_to_sec(timediff('2024-02-01 00:00:00', placed)) from purchases where id = 1 => 53700
select sec_to_time(3700), time_to_sec(time(placed)) from purchases where id = 1 => 01:01:40, 32700
select addtime(placed, '01:00:00'), subtime(placed, '00:30:00') from purchases where id = 1 => 2024-01-31T10:05, 2024-01-31T08:35
select extract(year_month from placed), period_diff(202403, date_format(placed, '%Y%m')) from purchases where id = 1 => 202401, 2
select makedate(2024, 32), from_days(739281), dayofmonth(placed), minute(placed), second(placed) from purchases where id = 1 => 2024-02-01, 2024-01-31, 31, 5, 0
select time_format(placed, '%H:%i'), timestamp(date(placed)), timestamp(date(placed), '10:00:00') from purchases where id = 1 => 09:05, 2024-01-31T00:00, 2024-01-31T10:00
select count(*) from purchases where placed >= :day and placed < :day + interval 1 day => 1
select count(*) from purchases where placed < utc_date() and curtime() is not null and unix_timestamp() > 0 and now(3) > placed => 3
select id from members where !active => 2
select id from members where !isnull(name) order by id => 1; 2
select id from members where id = 1 || id = 2 order by id => 1; 2
select id from members where active = b'1' order by id => 1; 3
select id from members where active = '1' order by id => 1; 3
select id from members where active in (0, 2) or active > 0 order by id => 1; 2; 3
select active + 1, max(active), (id = 1) + (flags > 0), (name like 'A%') * 3 from members where id = 1 group by id => 2, 1, 2, 3
select avg(status = 'PAID'), count(if(status = 'PAID', 1, null)), sum(total > 5) / count(*) from purchases => 0.6667, 2, 0.6667
select cast(substring('INV-0012', 5) as unsigned), cast('12abc' as unsigned), cast('' as signed), max(cast(substring_index(email, '@', 1) as unsigned)) from members => 12, 12, 0, 0
select id from members where json_contains(profile, json_array('a', 'b'), '$.tags') and json_overlaps(json_extract(profile, '$.tags'), '["b"]') => 1
select round(st_distance_sphere(point(10.75, 59.91), point(rating, 50)) / 1000) from members where id = 1 => 1171
select id from members where concat(name, '!') regexp concat('^', :word) and name regexp binary 'A' and not email regexp 'x' and case when active then name end rlike 'n+' => 1
select m.id from members m cross join purchases p on p.member_id = m.id where p.id = 3 => 2
select status, count(*) total from purchases group by status having total > 1 order by total desc => PAID, 2
select status s, count(*) 'number' from purchases group by s order by count(*) desc => PAID, 2; NEW, 1
update members set active = !active, flags = flags ^ 1 where id = 1 ;; select active, flags from members where id = 1 => 0, 4
insert into members (email, flags) value ('v', 1) => 1
insert members (email) values ('v') => 1
delete from p using purchases p join members m on m.id = p.member_id where m.id = 2 => 1
delete p.* from purchases p where p.id = 1 => 1
select elt(2, 'a', 'b'), strcmp('a', 'b'), hex('ab'), hex(255), hex(unhex('6162')), sha1('a'), left(sha2('a', 256), 8), log2(8) => b, -1, 6162, FF, 6162, 86f7e437faa5a7fce15d1ddcb9eaeaea377667b8, ca978112, 3
select round(stddev(quantity), 3), round(std(quantity), 3), round(variance(quantity), 3) from purchases => 2.944, 2.944, 8.667
select unix_timestamp(placed) * 1000 - unix_timestamp('2024-01-31 09:00:00') * 1000 from purchases where id = 1 => 300000
select (id = 1) + (flags > 0), 3 * (name like 'A%') - (rating is null), active + 1, (id) + (select 1 from dual where 1 = 1), (case when id = 1 then 2 end) * 2, if(id = 1, 2, 3) + 1 from members order by id => 2, 3, 2, 2, 4, 3; 1, 0, 1, 3, null, 4; 0, null, 2, 4, null, 4
select ifnull(rating, ''), ifnull(m.born, '-'), coalesce(flags, 'none'), ifnull(flags, '0') from members m where id = 3 => , -, 0, 0
select id from members where (id = 1) || (name is null) || flags in (2) order by id => 1; 2; 3
select id from members where json_value(profile, '$.city') = 'Oslo' and json_contains(profile, json_quote('a'), '$.tags') => 1
select (@n \:= @n + 1) as place, t.id from (select id from purchases order by total desc limit 9) t, (select @n \:= 0) r => 1, 3; 2, 1; 3, 2
select @n \:= @n + 1 place, id from purchases, (select @n \:= 10) r order by total => 11, 2; 12, 1; 13, 3
select member_id, sum(total) total, count(*) n from purchases where id > :n - 2 group by member_id having sum(total) > 14 or n > :n order by total => 2, 20.25, 1
select member_id from purchases group by member_id having count(*) > 1 union select id * 2 twice from members having twice > 5 => 1; 6
select id from members where name = 'ann' collate utf8mb4_general_ci or name = 'bob' collate utf8mb4_bin => 1
select count(*) from members where name = binary 'ann' or name like binary 'an%' or binary(name) = :word => 0
select flags ^ 1, flags & ~1 from members where id = 1 => 4, 4
