# Statements that fail as they do on Hibernate, with the same class of exception.
select nothing from Post
select * from Nowhere
select from from
select 1 / (views - views) from Post
insert into Tag (name, uses) values ('java', 1)
insert into Tag (name, uses) values ('twice', 1), ('twice', 2)
insert into Tag (name) values ('no uses')
insert into Tag (name, uses) values ('x', 'many')
insert into Tag (name, uses) values ('x', 3000000000)
insert into Profile (id, author_id) values (900, 2)
insert into Profile (id, author_id) values (900, 900)
insert into Remark (id, post_id) values (900, 900)
insert into Truck (id, tons) values (900, 1)
insert into Truck (id, tons) values (1, 1)
insert into Post_Tag (posts_id, tags_name) values (3, 'absent')
insert into Post_Tag (posts_id, tags_name) select posts_id, tags_name from Post_Tag
insert into Post_lines (post_id, lines_order, lines) values (3, 0, 'taken')
insert into Post_lines (post_id, lines_order, lines) values (900, 0, 'lost')
update Post set views = null
update Post set author_id = 900 where id = 1
update Profile set author_id = 2
update Post_lines set lines_order = 0 where post_id = 3
update Post_Tag set tags_name = 'java'
update Author_scores set scores_key = 'one'
delete from Author where id = 3
delete from Tag where name = 'java'
