insert into town (name) values ('Oslo'), ('Lima');
