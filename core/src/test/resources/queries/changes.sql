# Statements, separated by " ; ", that leave the same rows in every table as on Hibernate.
insert into Tag (name, uses) values ('new', 1), ('newer', 2)
insert into Post (id, version, title, views, pinned, price, status, former, created, reading, width, height, author_id, token, grade, stamp) values (99, 0, 'x', 1, true, 1.25, 'LIVE', 2, timestamp with time zone '2024-01-01 10:00:00Z', 5000000001, 1, 2, 3, '00000000-0000-0000-0000-000000000009', 'Z', '2024-07-01 10:00:00')
insert into Tag (name, uses) select name || '2', uses + 1 from Tag
insert into Remark (id, text, post_id) values (500, 'late', 3), (501, 'alone', null)
insert into Animal (dtype, id, name, breed) values ('Puppy', 50, 'rex', 'pug'), ('Animal', 51, 'thing', null)
insert into Vehicle (id, axles, label) values (50, 2, 'lorry') ; insert into Truck (id, tons) values (50, 7)
insert into Toll (due, road, shift_driver_id, shift_turn) values (date '2030-01-01', 'A1', 2, 9)
insert into Edition (code, printing, copies) values ('c|d', 1, 4) ; insert into Review (id, score, edition_code, edition_printing) values ('00000000-0000-0000-0000-000000000099', 1, 'c|d', 1)
insert into Shift (driver_id, turn, vehicle_id) values (3, 1, 2)
insert into Licence (driver_id, points) values (3, 1)
insert into Post_Tag (posts_id, tags_name) select id, 'unused' from Post where views > 6
insert into Post_lines (post_id, lines_order, lines) values (3, 5, 'far'), (3, 3, 'near')
insert into Post_places (post_id, city) values (3, 'Rome')
insert into Author_scores (author_id, scores_key, scores) values (1, 'new', 9)
insert into Depot_parking (depot_id, parking_key, north) values ('empty', 1, 2.5)
insert into Vehicle_gates (vehicle_id, gates) values (7, 'side')
insert into Part (id) values ('spare') ; insert into Engine_Part (engine_id, parts_id) values (11, 'spare')
insert into Engine (id) values (70) ; update Vehicle set engine_id = 70 where id = 7
update Post set views = views + 1, title = upper(title) where views > 3
update Post set views = (select max(views) from Post) + id
update Post set author_id = null, width = null, height = null where author_id = 3
update Post set title = title where id < 5
update Author set city = 'Bergen' where city is null or city = 'Oslo'
update Remark set post_id = 1 where post_id = 3
update Remark set post_id = null where stars = 1
update Animal set dtype = 'Puppy' where dtype = 'Dog'
update Truck set tons = tons * 2
update Book set books_order = 3 - books_order where shelf = 3
update Post_lines set lines_order = 2 - lines_order where post_id = 3
update Post_lines set lines = 'same' where lines_order = 1
update Post_places set post_id = 1, zip = 5 where city = 'Lima'
update Post_Tag set tags_name = 'unused' where tags_name = 'jpa'
update Author_scores set scores = scores + 1, scores_key = scores_key || '!'
update Engine_Part set engine_id = 13 where engine_id = 12
update Driver set depot_id = 'empty' where id < 4
update Vehicle set engine_id = null where id = 2 ; delete from Vehicle_gates where vehicle_id = 2 ; delete from Van where id = 2 ; update Shift set vehicle_id = null ; delete from Vehicle where id = 2
delete from Remark where stars > 2
delete from Tag where name = 'unused'
delete from Post_Tag where tags_name = 'java'
delete from Post_lines where lines_order = 0
delete from Post_places where zip = 1
delete from Engine_Part where engine_id = 12
delete from Animal where id in (select id from Author where age > 25)
delete from Van
merge into Tag (name, uses) key (name) values ('java', 100), ('fresh', 1)
merge into Tag t using (select tags_name n, count(*) c from Post_Tag group by tags_name union all select 'more', 0) s on t.name = s.n when matched and s.n = 'jpa' then update set uses = s.c when not matched then insert (name, uses) values (s.n, s.c)
