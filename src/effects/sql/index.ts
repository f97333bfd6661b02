export { generatedBy, sqlStatements } from "./classify.js";
export { cypherStatements } from "./cypher.js";
export { mongoStatements } from "./mongo.js";
export { looksLikeSql } from "./recognize.js";
export { redisStatement, redisStatements } from "./redis.js";
export type { Statement } from "./statement.js";
