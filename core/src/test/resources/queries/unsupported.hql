# A statement, and after the arrow what its refusal must name.
select row_number() over (order by p.id) from Post p => window functions
select p.status, count(*) from Post p group by rollup (p.status) => ROLLUP
select soundex(p.title) from Post p => soundex()
select function('my_function', p.title) from Post p => my_function()
select sql('1 + 1') from Post p => sql()
select a.id from Post p full join p.author a => FULL JOIN
from Post p order by p.views fetch first 3 rows with ties => WITH TIES
with chain as (select a.id as i from Author a union all select c.i + 1 as i from chain c where c.i < 3) select c.i from chain c => recursive
insert into Tag (name, uses) values ('x', 1) => INSERT
update Post p set p.id = 1 => Post.id
