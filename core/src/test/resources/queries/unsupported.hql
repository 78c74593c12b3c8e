# A statement, and after the arrow what its refusal must name.
select function('my_function', p.title) from Post p => my_function()
update Post p set p.id = 1 => Post.id
select parent(a) from Author a => parent()
