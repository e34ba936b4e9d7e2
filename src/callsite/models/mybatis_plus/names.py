"""The bases of mappers and services, and the members that they give."""

BASES = r"com\.baomidou\.mybatisplus\.[\w.]+\.(BaseMapper|IService|ServiceImpl)"
INHERITED = (
    r"insert|exists|count|list|page|baseMapper|(insert|save)OrUpdate|(save|saveOrUpdate)(Batch)?"
    r"|(delete|remove|update|select|list)(Batch)?(By(Ids?|Map)|Ids)?"
    r"|(select|list|page)(Count|List|Maps|MapsPage|Objs|One|Page)"
    r"|get(ById|OptById|One|OneOpt|Map|Obj|BaseMapper|EntityClass|MapperClass)|(lambda|kt)?([qQ]uery|[uU]pdate)"
)
